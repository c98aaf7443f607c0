/*
 * The programs and libraries that are loaded, read from their ELF tables. Unlike dlopen and dlsym,
 * this runs no constructor, allocates nothing from the heap and leaves dlerror alone.
 */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kinds of relocation: of a function's address, of a call, and of a variable's first value. */
#ifdef __aarch64__
enum {
    ADDRESS = R_AARCH64_GLOB_DAT,
    CALL_TARGET = R_AARCH64_JUMP_SLOT,
    VARIABLE = R_AARCH64_ABS64
};
#else
enum { ADDRESS = R_X86_64_GLOB_DAT, CALL_TARGET = R_X86_64_JUMP_SLOT, VARIABLE = R_X86_64_64 };
#endif

struct object {
    const char *path;
    uintptr_t base, start, end;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const Elf64_Dyn *dynamic;
    Elf64_Sym *symbols;
    const char *strings, *soname;
    const uint32_t *hash, *gnu_hash;
    bool queued; /* these two are for objects_resolve */
    struct object *next_in_queue;
};

/* In the order of loading, so that an earlier object has a lower address here. */
struct objects {
    struct object *first, *end;
};

#define EACH_OBJECT(each, objects)                                                                 \
    for (struct object * (each) = (objects)->first; (each) < (objects)->end; (each)++)

/* No object is unloaded while inspect runs. It must not call dlopen or dlsym, which can deadlock.
 */
void objects_inspect(void (*inspect)(const struct objects *objects, void *context), void *context);

/* Whether any but the shim defines the name. Cheaper than objects_inspect. */
bool objects_define(const char *name);

/* NULL if the address is in none. */
struct object *objects_at(const struct objects *objects, const void *address);

/* The first to define the name among what was loaded together with this object, or NULL. */
struct object *objects_resolve(const struct objects *objects, struct object *object,
                               const char *name);

/* The library that dlopen was asked for when this one was loaded, or the program. */
struct object *objects_root(const struct objects *objects, struct object *object);

/* The object's own definition of a name, and its address. Both are NULL if it has none. */
Elf64_Sym *object_symbol(const struct object *object, const char *name);
void *object_find(const struct object *object, const char *name);

/* An object's references to symbols are in two tables, 0 and 1. Returns the table's length. */
enum { REFERENCE_TABLES = 2 };
size_t object_references(const struct object *object, int table, const Elf64_Rela **references);

/* Makes a range within one segment writable, and then as it was. Only one is open at a time. */
bool object_unprotect(const struct object *object, const void *start, size_t size);
void object_protect(const struct object *object, const void *start, size_t size);

static inline void *pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): ELF has addresses as numbers */
}
