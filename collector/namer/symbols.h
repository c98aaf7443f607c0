/* Names from a module's symbol table. */
#pragma once

#include <elfutils/libdwfl.h>
#include <stdbool.h>

#include "common/arena.h"

struct address {
    uint64_t offset;
    const char *function; /* whose symbol spans it, as people read it; or NULL */
    bool is_cxx;
};

struct addresses {
    struct address **items;
    size_t count, capacity;
};

/* Sets each address's function, in one pass over the symbols. Reorders the list. */
void symbols_find(struct arena *arena, Dwfl_Module *module, struct addresses *addresses);

/* Whether C++ made this symbol. */
bool symbol_is_mangled(const char *symbol);

/* Demangled, and without its parameters or a compiler's suffix such as ".constprop.0". */
const char *symbol_for_people(struct arena *arena, const char *symbol);
