#include "probe/mpi/callers.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "common/hash.h"
#include "probe/count/store.h"
#include "probe/runtime/text.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum role { ROLE_PROGRAM, ROLE_LIBRARY, ROLE_PROBE, ROLE_TOOL };
enum { MOST_TOOLS = 8, MOST_FRAMES = 32 };

static const char *const call_names[CALL_COUNT] = {
#define WRAP(symbol, ...) #symbol,
#define HOOK(symbol, ...) #symbol,
#include "probe/calls/calls.def"
};

struct object {
    uintptr_t start, end;
    const char *name; /* without its folder; empty for the executable */
};

static struct object core, shim, backend_object, tools[MOST_TOOLS];
static size_t tool_count;
static bool is_wrapped[CALL_COUNT]; /* by a tool */
static bool has_tool_first;         /* the program's calls reach a tool before the probe */

static bool holds(const struct object *object, const void *address)
{
    return (uintptr_t)address >= object->start && (uintptr_t)address < object->end;
}

static int match_object(struct dl_phdr_info *info, size_t size, void *data)
{
    struct object *wanted = data, object = { UINTPTR_MAX, 0, basename(info->dlpi_name) };

    (void)size;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD) {
            object.start = MIN(object.start, info->dlpi_addr + part->p_vaddr);
            object.end = MAX(object.end, info->dlpi_addr + part->p_vaddr + part->p_memsz);
        }
    if (wanted->start < object.start || wanted->start >= object.end)
        return 0;
    *wanted = object;
    return 1;
}

/* Code that was generated at run time is in no object, and is taken as one byte of the program. */
static struct object object_at(const void *address)
{
    struct object object = { (uintptr_t)address, (uintptr_t)address + 1, "" };

    dl_iterate_phdr(match_object, &object);
    return object;
}

/* A language binding calls MPI for the program, so it is not part of the library here. */
static bool is_part_of_library(const char *name)
{
    static const char *const parts[] = { "mca_",    "libmca_",   "libopen-", "libhcoll",
                                         "libmpi.", "libmpich.", "libmpi_" };
    static const char *const bindings[] = { "mpifh", "usempi", "cxx", "java", "fort" };

    for (size_t i = 0; i < LENGTH(bindings); i++)
        if (starts_with(name, "libmpi_") && strstr(name, bindings[i]))
            return false;
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (starts_with(name, parts[i]))
            return true;
    return false;
}

static bool is_in_tool(const void *address)
{
    for (size_t i = 0; i < tool_count; i++)
        if (holds(&tools[i], address))
            return true;
    return false;
}

static enum role role_of(struct thread *thread, const void *address)
{
    struct known_object *known = thread->known_objects;

    for (size_t i = 0; i < KNOWN_OBJECTS; i++)
        if ((uintptr_t)address >= known[i].start && (uintptr_t)address < known[i].end)
            return known[i].role;

    const struct object object = object_at(address);
    memmove(known + 1, known, (KNOWN_OBJECTS - 1) * sizeof *known);
    *known = (struct known_object){ object.start, object.end, ROLE_PROGRAM };
    if (holds(&backend_object, address) || holds(&shim, address))
        known->role = ROLE_PROBE;
    else if (is_in_tool(address))
        known->role = ROLE_TOOL;
    else if (holds(&core, address) || is_part_of_library(object.name))
        known->role = ROLE_LIBRARY;
    return known->role;
}

/* An executable that takes a function's address can have a stub of that name, which is no tool. */
static bool is_definition(const void *address)
{
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;

    return dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx != SHN_UNDEF;
}

static bool note_tool(int call, const void *address)
{
    if (!address || holds(&core, address) || holds(&shim, address) || !is_definition(address))
        return false;
    if (!is_in_tool(address) && tool_count < MOST_TOOLS)
        tools[tool_count++] = object_at(address);
    is_wrapped[call] = true;
    return true;
}

bool callers_open(const struct backend *backend)
{
    core = object_at(backend->find("PMPI_Group_translate_ranks"));
    shim = object_at((const void *)backend->find);
    backend_object = object_at((const void *)callers_open);
    for (int call = 0; call < CALL_COUNT; call++) {
        if (!backend->next[call][ENTRY_PMPI])
            continue;
        for (int entry = 0; entry < ENTRY_POINTS; entry++)
            note_tool(call, (const void *)backend->next[call][entry]);
        has_tool_first |= note_tool(call, dlsym(RTLD_DEFAULT, call_names[call]));
    }
    return tool_count > 0;
}

/* Whether the instruction before a return address calls a function by its name. */
static bool follows_call_by_name(const void *caller)
{
    const uint8_t *code = caller;
    int32_t word;

    memcpy(&word, code - sizeof word, sizeof word);
#ifdef __x86_64__
    /* "call address", or "call *slot(%rip)" */
    return (code[-5] == 0xE8 || (code[-6] == 0xFF && code[-5] == 0x15)) &&
           holds(&core, code + word);
#else
    return (uint32_t)word >> 26 == 0x25; /* "bl address" */
#endif
}

/*
 * If a callback's last statement is an MPI call, the compiler may make it a jump. That call then
 * returns into the library, as the library's own calls do. The instruction before the return
 * address tells them apart: the library runs a callback through a pointer, and calls MPI by name.
 * Its MPI-IO code also runs its own functions through pointers, so no such call counts there.
 */
static bool is_end_of_callback(const struct thread *thread, const void *caller)
{
    const uint32_t op = thread->frame ? thread->record->call & ~DUMP_IN_CALL : thread->suspended_op;
    static const uint8_t classes[OPERATION_COUNT] = {
#define OPERATION(constant, name, class, ...) class,
#include "common/operations.def"
#undef OPERATION
    };

    return holds(&core, caller) && op < OPERATION_COUNT && classes[op] != CLASS_IO &&
           !follows_call_by_name(caller);
}

/* The MPI function, in C or Fortran, that an address lies in; or NULL. */
static const char *mpi_function_at(const char *address)
{
    Dl_info info;

    if (!dladdr(address - 1, &info) || !info.dli_sname)
        return NULL;
    const char *name = info.dli_sname + (*info.dli_sname == 'P' || *info.dli_sname == 'p');
    return strncasecmp(name, "MPI_", 4) == 0 || strncasecmp(name, "MPIX_", 5) == 0 ? name : NULL;
}

static bool is_same_function(const char *wrapper, const char *called)
{
    static const char *const endings[] = { "", "_", "__", "_f", "_f08_", "_f08ts_" };
    const size_t length = strlen(called);

    for (size_t i = 0; i < LENGTH(endings); i++)
        if (strncasecmp(wrapper, called, length) == 0 &&
            strcasecmp(wrapper + length, endings[i]) == 0)
            return true;
    return false;
}

/* A tool passes a call on from its wrapper of the same name. Its other calls are its own. */
static bool is_programs_by_stack(struct thread *thread, const void *caller, int call_id)
{
    void *frames[MOST_FRAMES];
    const int count = backtrace(frames, MOST_FRAMES);
    const char *wrapper = NULL;
    bool is_under_tool = false;
    int index = 0;

    while (index < count && frames[index] != caller)
        index++;
    for (; index < count; index++) {
        const enum role role = role_of(thread, frames[index]);
        if (role == ROLE_PROBE && is_under_tool)
            return false;
        if (role == ROLE_PROBE || role == ROLE_LIBRARY)
            break;
        const char *name = role == ROLE_TOOL ? mpi_function_at(frames[index]) : NULL;
        wrapper = name ? name : wrapper;
        is_under_tool |= role == ROLE_TOOL;
    }
    if (wrapper)
        return is_same_function(wrapper, call_names[call_id]);
    /* No wrapper is on the stack: it has jumped to a helper, or this is the tool's own thread. */
    return !is_in_tool(caller) || !*object_at(caller).name ||
           (has_tool_first && is_wrapped[call_id]);
}

static bool is_programs_beside_tool(struct thread *thread, const void *caller, int call_id)
{
    static char yes, no;
    const uint64_t key = hash_add((uintptr_t)caller, (uint64_t)call_id * 2 + !!thread->frame) | 1;
    char *answer = map_find(&thread->tool_sites, key);

    if (!answer) {
        const int saved_errno = errno;
        answer = is_programs_by_stack(thread, caller, call_id) ? &yes : &no;
        map_put(&thread->tool_sites, key, answer);
        if (answer == &yes && is_in_tool(caller))
            store_flag(DUMP_TOOL_FIRST);
        errno = saved_errno;
    }
    return answer == &yes;
}

bool caller_is_program(struct thread *thread, const void *caller, int call_id)
{
    if (thread_has_open_call(thread)) {
        const enum role role = role_of(thread, caller);
        if (role == ROLE_PROBE)
            return false;
        if (role == ROLE_LIBRARY)
            return is_end_of_callback(thread, caller);
    }
    return tool_count == 0 || is_programs_beside_tool(thread, caller, call_id);
}
