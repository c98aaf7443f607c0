/* Names places by running mpiacct-name, with the caller's rights. */
#pragma once

#include "common/bundle/sites.h"

struct naming_limits {
    int cpu_ms, wall_ms;
};

struct place_list {
    struct site_place **items;
    size_t count, capacity;
};

/*
 * Looks up the places in their order until a limit is reached; names go into the arena. copy, which
 * may be NULL, is the only file to try. A file of another build is never used. Whatever fails,
 * a place only stays as it was.
 */
void sites_look_up(struct arena *arena, const struct place_list *places, const char *copy,
                   struct naming_limits limits);
