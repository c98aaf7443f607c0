#include "report/diff/side.h"

#include <math.h>
#include <string.h>

#include "report/selection/filters.h"
#include "report/selection/jobs.h"
#include "report/sites/sites.h"

bool side_has_mpi(const struct side *side)
{
    return !isnan(side->overview.ranks);
}

int side_load(struct call *call, const char *ids, struct side *side)
{
    int status = filters_select_jobs(call, ids);

    if (status || (status = call_find_jobs(call)))
        return status;
    side->overview = call->overview;
    call_notice_partial(call);
    if ((status = call_fetch(call, "nettest/runs", &side->runs)) ||
        (status = call_fetch(call, "nettest/results", &side->tests)) ||
        (status = sites_load(call, 1, false, &side->sites)) ||
        (status = call_fetch(call, "diff_settings", &side->settings)) ||
        (status = call_fetch(call, "diff_binding", &side->bindings)) ||
        (status = call_fetch(call, "diff", &side->ops)))
        return status;
    call_set_flag(call, "per_comm", true);
    status = call_fetch(call, "diff", &side->comms);
    call_set_flag(call, "per_comm", false);
    return status;
}

const char *distinct_values(struct arena *arena, const struct rows *rows, const char *column)
{
    enum { MOST_VALUES = 8 };
    const char *seen[MOST_VALUES], *list = NULL;
    size_t count = 0;

    EACH (row, *rows) {
        const char *text = row_text(row, column);
        if (!text && !isnan(row_number(row, column)))
            text = arena_printf(arena, "%.0f", row_number(row, column));
        for (size_t i = 0; text && i < count; i++)
            if (strcmp(seen[i], text) == 0)
                text = NULL;
        if (!text)
            continue;
        if (count == MOST_VALUES)
            return arena_printf(arena, "%s,...", list);
        seen[count++] = text;
        list = list ? arena_printf(arena, "%s,%s", list, text) : text;
    }
    return list;
}

static const char *key_part(struct arena *arena, const struct row *row, const char *column)
{
    const char *text = row_text(row, column);

    return text ? text : arena_printf(arena, "%.0f", row_number(row, column));
}

struct pairs pairs_join(struct arena *arena, const struct rows *a, const struct rows *b,
                        const char *column, const char *other_column)
{
    struct pairs pairs = { 0 };
    json_t *places = json_object(); /* of the pairs that still lack B's row, by key */

    for (int side = SIDE_A; side < SIDES; side++)
        EACH (row, *(side == SIDE_A ? a : b)) {
            const char *key = arena_printf(arena, "%s\n%s", key_part(arena, row, column),
                                           key_part(arena, row, other_column));
            if (!json_object_get(places, key))
                json_object_set_new_nocheck(places, key, json_array());
            json_t *waiting = json_object_get(places, key);
            if (side == SIDE_B && json_array_size(waiting) > 0) {
                /* NOLINTNEXTLINE(*NullDereference): what waits is in the list */
                pairs.items[json_integer_value(json_array_get(waiting, 0))].rows[side] = row;
                json_array_remove(waiting, 0);
                continue;
            }
            if (side == SIDE_A)
                json_array_append_new(waiting, json_integer((json_int_t)pairs.count));
            LIST_ADD(arena, &pairs)->rows[side] = row;
        }
    json_decref(places);
    return pairs;
}

const struct row *pair_row(const struct pair *pair)
{
    return pair->rows[SIDE_A] ? pair->rows[SIDE_A] : pair->rows[SIDE_B];
}

struct value value_change(struct value a, struct value b)
{
    if (a.type == VALUE_INTEGER && b.type == VALUE_INTEGER && a.integer >= 0 && b.integer >= 0)
        return (struct value){ .type = VALUE_INTEGER, .integer = b.integer - a.integer };
    return number_value(value_number(&b) - value_number(&a));
}

struct value value_change_percent(struct value a, struct value b)
{
    return number_value(100 * (value_number(&b) - value_number(&a)) / value_number(&a));
}
