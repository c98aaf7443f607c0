/* Ranks mean something only within one MPI world, so a picture shows one. Statuses as in call.h. */
#pragma once

#include "report/call/call.h"

struct world {
    int64_t id;
    uint32_t number; /* as the field World has it */
    uint32_t size, recorded_ranks;
    const char *label; /* "4711.0", or "4711" if it spans steps */
    const char *app;   /* or NULL */
    /* Set by world_enter: node and rank_list, in the order of their first ranks. None in imports.
     */
    struct rows nodes;
};

struct worlds {
    struct world *items;
    size_t count, capacity;
};

/* Lists the selection's worlds, those with the most point-to-point bytes first. */
int worlds_load(struct call *call, struct worlds *worlds);

/* Makes this the world that later queries are about. */
int world_enter(struct call *call, struct world *world);

/* Enters the first of worlds_load, with a notice if there are others. */
int world_enter_busiest(struct call *call, struct world *world);
