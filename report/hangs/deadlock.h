/* Decides whether a world's ranks wait for each other so that none of them can go on. */
#pragma once

#include "report/hangs/calls.h"

/* A rank that can never go on, with one of the waits that hold it, and a rank that holds that. */
struct blocked_rank {
    const struct held_call *held;
    const struct held_wait *wait;
    uint32_t blocker;
    bool has_others; /* waits, which may be the open ones instead */
    bool on_cycle;
};

struct deadlock {
    LIST(struct blocked_rank) ranks; /* in rising order; empty if there is no deadlock */
    struct ranklist cycle;           /* each waits for the next, and the last for the first */
};

struct deadlock deadlock_find(struct arena *arena, struct held_world *world);
