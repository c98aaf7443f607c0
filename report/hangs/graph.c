#include "report/hangs/graph.h"

size_t wait_graph_add(struct wait_graph *graph, enum waiter_needs needs)
{
    LIST_ADD(graph->arena, &graph->waiters)->needs = needs;
    return graph->waiters.count - 1;
}

void wait_graph_link(struct wait_graph *graph, size_t waiter, size_t awaited)
{
    graph->waiters.items[waiter].awaits++;
    *LIST_ADD(graph->arena, &graph->waiters.items[awaited].awaited_by) = waiter;
}

static size_t count_needed(const struct waiter *waiter)
{
    if (waiter->needs == NEEDS_NOTHING || waiter->awaits == 0)
        return 0;
    return waiter->needs == NEEDS_ALL ? waiter->awaits : 1;
}

void wait_graph_settle(struct wait_graph *graph)
{
    struct waiter *waiters = graph->waiters.items;
    size_t *needed = arena_alloc(graph->arena, graph->waiters.count, sizeof *needed);
    LIST(size_t) freed = { 0 };

    for (size_t i = 0; i < graph->waiters.count; i++) {
        needed[i] = count_needed(&waiters[i]);
        waiters[i].blocked = needed[i] > 0;
        if (!waiters[i].blocked)
            *LIST_ADD(graph->arena, &freed) = i;
    }
    for (size_t next = 0; next < freed.count; next++) {
        EACH (other, waiters[freed.items[next]].awaited_by) {
            if (waiters[*other].blocked && --needed[*other] == 0) {
                waiters[*other].blocked = false;
                *LIST_ADD(graph->arena, &freed) = *other;
            }
        }
    }
}
