#include "probe/shim/absent.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/shim/entries.h"
#include "probe/shim/lookup.h"

#ifdef __aarch64__
#define ADDRESS_RELOCATION R_AARCH64_GLOB_DAT
#else
#define ADDRESS_RELOCATION R_X86_64_GLOB_DAT
#endif

/* The linker defines it, at the shim's own start. */
extern char __ehdr_start[] __attribute__((visibility("hidden")));

/* A loaded program or library. */
struct object {
    uintptr_t base;
    const Elf64_Dyn *dynamic;
    uintptr_t sealed_start, sealed_end; /* the pages that are read-only once relocated */
};

struct search {
    bool slots[SLOT_COUNT]; /* those with a weak reference, and then the absent among them */
    bool clearing;
};

static uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)getpagesize();
}

static void *pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): ELF has addresses as numbers */
}

static bool protect(uintptr_t start, size_t size, int rights)
{
    return mprotect(pointer_to(page_of(start)), start - page_of(start) + size, rights) == 0;
}

static uint64_t dynamic_value(const struct object *object, int64_t tag)
{
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The dynamic linker adds the base to these only where the dynamic section is writable. */
static void *dynamic_table(const struct object *object, int64_t tag)
{
    const uintptr_t address = dynamic_value(object, tag);

    return pointer_to(address < object->base ? object->base + address : address);
}

void absent_hide_exports(const call_table next)
{
    const struct object shim = { .base = (uintptr_t)__ehdr_start, .dynamic = _DYNAMIC };
    const struct {
        uint32_t buckets, symbols;
    } *hash = dynamic_table(&shim, DT_HASH);
    Elf64_Sym *symbols = dynamic_table(&shim, DT_SYMTAB);
    const size_t size = hash->symbols * sizeof *symbols;

    if (!protect((uintptr_t)symbols, size, PROT_READ | PROT_WRITE))
        return;
    for (Elf64_Sym *symbol = symbols; symbol < symbols + hash->symbols; symbol++) {
        const unsigned slot = slot_at(shim.base + symbol->st_value);
        if (slot < SLOT_COUNT && !next[slot / ENTRY_POINTS][slot % ENTRY_POINTS])
            symbol->st_value = 0;
    }
    protect((uintptr_t)symbols, size, PROT_READ);
}

static struct object describe(const struct dl_phdr_info *info)
{
    struct object object = { .base = info->dlpi_addr };

    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        const uintptr_t start = object.base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC) {
            object.dynamic = pointer_to(start);
        } else if (segment->p_type == PT_GNU_RELRO) {
            object.sealed_start = page_of(start);
            object.sealed_end = page_of(start + segment->p_memsz);
        }
    }
    return object;
}

static void clear(const struct object *object, uintptr_t *reference)
{
    const uintptr_t place = (uintptr_t)reference;

    if (place < object->sealed_start || place >= object->sealed_end) {
        *reference = 0;
    } else if (protect(place, sizeof *reference, PROT_READ | PROT_WRITE)) {
        *reference = 0;
        protect(place, sizeof *reference, PROT_READ);
    }
}

static int visit(struct dl_phdr_info *info, size_t size, void *context)
{
    const struct object object = describe(info);
    const Elf64_Sym *symbols = dynamic_table(&object, DT_SYMTAB);
    const Elf64_Rela *relocations = dynamic_table(&object, DT_RELA);
    const size_t count = dynamic_value(&object, DT_RELASZ) / sizeof *relocations;
    struct search *search = context;

    (void)size;
    /* Those that name no symbol come first, and are most of them. */
    for (size_t i = dynamic_value(&object, DT_RELACOUNT); i < count; i++) {
        if (ELF64_R_TYPE(relocations[i].r_info) != ADDRESS_RELOCATION)
            continue;
        uintptr_t *reference = pointer_to(object.base + relocations[i].r_offset);
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const unsigned slot = slot_at(*reference);
        if (slot == SLOT_COUNT || ELF64_ST_BIND(symbol->st_info) != STB_WEAK ||
            symbol->st_shndx != SHN_UNDEF)
            continue;
        if (!search->clearing)
            search->slots[slot] = true;
        else if (search->slots[slot])
            clear(&object, reference);
    }
    return 0;
}

/* Two walks, since dlsym inside dl_iterate_phdr can deadlock. */
void absent_clear_references(void)
{
    struct search search = { 0 };

    dl_iterate_phdr(visit, &search);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        search.slots[slot] = search.slots[slot] && !lookup_next(slot_name(slot));
        search.clearing |= search.slots[slot];
    }
    if (search.clearing)
        dl_iterate_phdr(visit, &search);
}
