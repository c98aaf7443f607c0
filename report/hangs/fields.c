#include "report/hangs/fields.h"

#include <math.h>
#include <string.h>

static const char *const added[] = { "StuckFor", "WaitsFor", "LastComm", "LastTag", "LastSite" };

struct widening {
    struct arena *arena;
    const struct held_worlds *worlds;
    row_handler *on_row;
    void *context;
    const char **names;
    struct value *values;
};

static int by_number(const void *number, const void *world)
{
    return COMPARE(*(const int64_t *)number, ((const struct held_world *)world)->number);
}

/* A rank that is outside MPI may have a helper thread inside, which is not its LastCall. */
static const struct held_call *find_call(const struct held_worlds *worlds, const struct row *rank)
{
    const char *state = row_text(rank, "State");

    if (!worlds->count || !state || strcmp(state, "in MPI") != 0)
        return NULL;

    const struct held_world *world = bsearch(&row_value(rank, "World")->integer, worlds->items,
                                             worlds->count, sizeof *world, by_number);
    return world ? held_first(world, (uint32_t)row_value(rank, "Rank")->integer) : NULL;
}

static int widen(void *context, const struct row *row)
{
    struct widening *widening = context;
    const struct held_call *held = find_call(widening->worlds, row);
    const size_t count = row->count + LENGTH(added);
    const struct value values[LENGTH(added)] = {
        number_value(held ? held->stuck : NAN),
        text_value(held ? held_peers_text(widening->arena, held) : NULL),
        text_value(held ? held->comm_name : NULL),
        text_value(held ? held_tags_text(widening->arena, held) : NULL),
        text_value(held ? held->site : NULL),
    };

    if (!widening->names) {
        widening->names = arena_alloc(widening->arena, count, sizeof *widening->names);
        widening->values = arena_alloc(widening->arena, count, sizeof *widening->values);
        for (size_t i = 0; i < count; i++)
            widening->names[i] = i < row->count ? arena_printf(widening->arena, "%s", row->names[i])
                                                : added[i - row->count];
    }
    memcpy(widening->values, row->values, row->count * sizeof *row->values);
    memcpy(widening->values + row->count, values, sizeof values);
    return widening->on_row(widening->context,
                            &(struct row){ count, widening->names, widening->values });
}

int held_query_ranks(struct call *call, const struct held_worlds *worlds, row_handler *on_row,
                     void *context)
{
    struct widening widening = { &call->arena, worlds, on_row, context, NULL, NULL };

    return call_query(call, "ranks", widen, &widening);
}
