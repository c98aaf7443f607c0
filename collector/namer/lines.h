/* Names from a module's debug data. */
#pragma once

#include "collector/namer/symbols.h"
#include "common/bundle/sites.h"

struct names {
    struct site_name *items;
    size_t count, capacity;
};

/* The address's function and line, and those that it was inlined into. Empty if there is no line.
 */
struct names lines_find(struct arena *arena, Dwfl_Module *module, const struct address *address);
