/* Who waits for whom, and which of them can never go on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/arena.h"

enum waiter_needs {
    NEEDS_NOTHING, /* it can go on as it is */
    NEEDS_ONE,     /* it may go on once any of those that it waits for does */
    NEEDS_ALL,
};

struct waiter {
    enum waiter_needs needs;
    size_t awaits; /* how many */
    LIST(size_t) awaited_by;
    bool blocked; /* set by wait_graph_settle */
};

/* Starts out zeroed, but for the arena. Waiters are numbered from 0 as they are added. */
struct wait_graph {
    struct arena *arena;
    LIST(struct waiter) waiters;
};

size_t wait_graph_add(struct wait_graph *graph, enum waiter_needs needs);
void wait_graph_link(struct wait_graph *graph, size_t waiter, size_t awaited);

/* Lets all go on that can, and marks the rest. One that waits for nobody can. Takes linear time. */
void wait_graph_settle(struct wait_graph *graph);
