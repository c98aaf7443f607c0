#include "probe/shim/objects.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

struct inspection {
    void (*inspect)(const struct objects *objects, void *context);
    void *context;
    struct objects objects;
    size_t room;
};

static uint64_t dynamic_value(const struct object *object, int64_t tag)
{
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/*
 * The dynamic linker adds the base to these only where the dynamic section is writable. The address
 * in the file can be above the base: Linux 3.10 links its vDSO at 0xffffffffff700000.
 */
static void *dynamic_table(const struct object *object, int64_t tag)
{
    const uintptr_t address = dynamic_value(object, tag);
    const bool is_relocated = address >= object->start && address < object->end;

    return pointer_to(!address || is_relocated ? address : object->base + address);
}

static void describe(struct object *object, const struct dl_phdr_info *info)
{
    *object = (struct object){ .path = info->dlpi_name,
                               .base = info->dlpi_addr,
                               .start = UINTPTR_MAX,
                               .segments = info->dlpi_phdr,
                               .segment_count = info->dlpi_phnum };
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        const uintptr_t start = object->base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC) {
            object->dynamic = pointer_to(start);
        } else if (segment->p_type == PT_LOAD) {
            object->start = MIN(object->start, start);
            object->end = MAX(object->end, start + segment->p_memsz);
        }
    }
    object->symbols = dynamic_table(object, DT_SYMTAB);
    object->strings = dynamic_table(object, DT_STRTAB);
    object->hash = dynamic_table(object, DT_HASH);
    object->gnu_hash = dynamic_table(object, DT_GNU_HASH);

    const uint64_t soname = dynamic_value(object, DT_SONAME);
    object->soname = soname ? object->strings + soname : "";
}

static int count_object(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)info;
    (void)size;
    ++*(size_t *)count;
    return 0;
}

static int add_object(struct dl_phdr_info *info, size_t size, void *context)
{
    struct inspection *inspection = context;

    (void)size;
    describe(inspection->objects.end++, info);
    return --inspection->room == 0;
}

/* Called for the first object alone, to have the dynamic linker's lock on its list. */
static int inspect_all(struct dl_phdr_info *info, size_t size, void *context)
{
    struct inspection *inspection = context;

    (void)info;
    (void)size;
    dl_iterate_phdr(count_object, &inspection->room);

    const size_t bytes = inspection->room * sizeof(struct object);
    void *list = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (list == MAP_FAILED)
        return 1;
    inspection->objects = (struct objects){ list, list };
    dl_iterate_phdr(add_object, inspection);
    inspection->inspect(&inspection->objects, inspection->context);
    munmap(list, bytes);
    return 1;
}

void objects_inspect(void (*inspect)(const struct objects *objects, void *context), void *context)
{
    dl_iterate_phdr(inspect_all, &(struct inspection){ .inspect = inspect, .context = context });
}

static int defines_name(struct dl_phdr_info *info, size_t size, void *name)
{
    struct object object;

    (void)size;
    describe(&object, info);
    const uintptr_t own_code = (uintptr_t)defines_name;
    return (own_code < object.start || own_code >= object.end) &&
           object_symbol(&object, *(const char **)name);
}

bool objects_define(const char *name)
{
    return dl_iterate_phdr(defines_name, (void *)&name) != 0;
}

struct object *objects_at(const struct objects *objects, const void *address)
{
    EACH_OBJECT (object, objects)
        if ((uintptr_t)address >= object->start && (uintptr_t)address < object->end)
            return object;
    return NULL;
}

static bool needs(const struct object *object, const struct object *library)
{
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED)
            continue;
        const char *name = basename(object->strings + entry->d_un.d_val);
        if (strcmp(name, library->soname) == 0 || strcmp(name, basename(library->path)) == 0)
            return true;
    }
    return false;
}

struct object *objects_root(const struct objects *objects, struct object *object)
{
    for (struct object *earlier = object; earlier > objects->first; earlier--)
        if (needs(earlier - 1, object))
            object = earlier - 1;
    return object;
}

/* Breadth first, as the dynamic linker searches. */
struct object *objects_resolve(const struct objects *objects, struct object *object,
                               const char *name)
{
    struct object *root = objects_root(objects, object), *last = root;

    EACH_OBJECT (other, objects) {
        other->queued = other == root;
        other->next_in_queue = NULL;
    }
    for (struct object *current = root; current; current = current->next_in_queue) {
        if (object_symbol(current, name))
            return current;
        EACH_OBJECT (library, objects) {
            if (!library->queued && needs(current, library)) {
                library->queued = true;
                last->next_in_queue = library;
                last = library;
            }
        }
    }
    return NULL;
}

static bool defines(const struct object *object, uint32_t index, const char *name)
{
    const Elf64_Sym *symbol = &object->symbols[index];

    return symbol->st_shndx != SHN_UNDEF && symbol->st_value &&
           strcmp(object->strings + symbol->st_name, name) == 0;
}

/* Four words of header, a Bloom filter, the buckets, and each symbol's hash with an end mark. */
static Elf64_Sym *search_gnu_hash(const struct object *object, const char *name)
{
    const uint32_t *header = object->gnu_hash;
    const uint32_t *buckets = header + 4 + 2 * (size_t)header[2], *hashes = buckets + header[0];
    uint32_t hash = 5381;

    for (const char *next = name; *next; next++)
        hash = hash * 33 + (unsigned char)*next;
    for (uint32_t index = header[0] ? buckets[hash % header[0]] : 0; index; index++) {
        const uint32_t stored = hashes[index - header[1]];
        if ((stored | 1) == (hash | 1) && defines(object, index, name))
            return &object->symbols[index];
        if (stored & 1)
            break;
    }
    return NULL;
}

Elf64_Sym *object_symbol(const struct object *object, const char *name)
{
    if (object->gnu_hash)
        return search_gnu_hash(object, name);
    /* The older table is rare. Its second word is the number of symbols. */
    for (uint32_t index = 0; object->hash && index < object->hash[1]; index++)
        if (defines(object, index, name))
            return &object->symbols[index];
    return NULL;
}

void *object_find(const struct object *object, const char *name)
{
    const Elf64_Sym *symbol = object_symbol(object, name);

    return symbol ? pointer_to(object->base + symbol->st_value) : NULL;
}

size_t object_references(const struct object *object, int table, const Elf64_Rela **references)
{
    /* Relocations that name no symbol come first, and are most of them. */
    const size_t nameless = table == 0 ? dynamic_value(object, DT_RELACOUNT) : 0;
    const Elf64_Rela *all = dynamic_table(object, table == 0 ? DT_RELA : DT_JMPREL);
    const size_t count = dynamic_value(object, table == 0 ? DT_RELASZ : DT_PLTRELSZ) / sizeof *all;

    if (!all || count <= nameless)
        return 0;
    *references = all + nameless;
    return count - nameless;
}

static uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)getpagesize();
}

static int rights_at(const struct object *object, uintptr_t address)
{
    int rights = PROT_READ;

    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *segment = &object->segments[i];
        const uintptr_t start = object->base + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_GNU_RELRO && address >= page_of(start) && address < page_of(end))
            return PROT_READ;
        if (segment->p_type == PT_LOAD && address >= start && address < end)
            rights |= (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                      (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return rights;
}

static bool set_rights(const struct object *object, const void *start, size_t size, int added)
{
    const uintptr_t address = (uintptr_t)start, page = page_of(address);
    const int rights = rights_at(object, address);

    return rights & PROT_WRITE ||
           mprotect(pointer_to(page), address - page + size, rights | added) == 0;
}

bool object_unprotect(const struct object *object, const void *start, size_t size)
{
    return set_rights(object, start, size, PROT_WRITE);
}

void object_protect(const struct object *object, const void *start, size_t size)
{
    set_rights(object, start, size, 0);
}
