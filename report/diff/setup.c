#include "report/diff/setup.h"

#include <string.h>

#include "common/bundle/usage.h"
#include "common/ranklist.h"

const char *const efficiency_names[EFFICIENCIES] = { "ParallelEff", "LoadBalance", "CommEff" };

bool aspect_differs(const struct aspect *aspect)
{
    const char *a = aspect->values[SIDE_A], *b = aspect->values[SIDE_B];

    return a && b && strcmp(a, b) != 0;
}

struct aspect aspect_of_field(struct arena *arena, const struct side sides[SIDES], const char *name)
{
    return (struct aspect){ name,
                            { distinct_values(arena, &sides[SIDE_A].overview.jobs, name),
                              distinct_values(arena, &sides[SIDE_B].overview.jobs, name) } };
}

bool side_has_settings(const struct side *side)
{
    return side->settings.count > 0;
}

struct sharing {
    size_t cpus, ranks;
};

static int by_width(const void *left_item, const void *right_item)
{
    const struct sharing *left = left_item, *right = right_item;

    return left->cpus != right->cpus ? COMPARE(left->cpus, right->cpus)
                                     : COMPARE(left->ranks, right->ranks);
}

static const char *binding(struct arena *arena, const struct side *side)
{
    LIST(struct sharing) sharings = { 0 };
    const char *text = NULL;

    EACH (row, side->bindings) {
        struct ranklist cpus = { 0 };
        if (ranklist_parse(arena, row_text(row, "cpus"), MAX_CPUS, &cpus) != 0)
            return NULL;
        *LIST_ADD(arena, &sharings) =
            (struct sharing){ cpus.ranks.count, (size_t)row_number(row, "ranks") };
    }
    LIST_SORT(&sharings, by_width);
    EACH (one, sharings)
        if (one == sharings.items || by_width(one, one - 1) != 0)
            text = arena_printf(arena, "%s%s%zu CPU%s for each %s", text ? text : "",
                                text ? ", or " : "", one->cpus, one->cpus == 1 ? "" : "s",
                                one->ranks == 1 ? "rank"
                                                : arena_printf(arena, "%zu ranks", one->ranks));
    return text;
}

struct aspect aspect_of_binding(struct arena *arena, const struct side sides[SIDES])
{
    return (struct aspect){ "Binding",
                            { binding(arena, &sides[SIDE_A]), binding(arena, &sides[SIDE_B]) } };
}

/* Moves *next past the rows of this variable. A job's steps can have several values for it. */
static const char *take_values(struct arena *arena, const struct side *side, const char *name,
                               size_t *next)
{
    struct rows own = { 0 };

    if (!side_has_settings(side))
        return NULL;
    for (own.items = &side->settings.items[*next]; *next < side->settings.count;
         ++*next, own.count++)
        if (strcmp(row_text(&side->settings.items[*next], "name"), name) != 0)
            break;
    return own.count ? distinct_values(arena, &own, "value") : "(unset)";
}

struct aspects aspects_of_settings(struct arena *arena, const struct side sides[SIDES])
{
    struct aspects aspects = { 0 };
    size_t next[SIDES] = { 1, 1 }; /* past the row without a name */

    for (;;) {
        struct aspect aspect = { 0 };
        for (int side = SIDE_A; side < SIDES; side++) {
            const struct rows *rows = &sides[side].settings;
            const char *name =
                next[side] < rows->count ? row_text(&rows->items[next[side]], "name") : NULL;
            if (name && (!aspect.name || strcmp(name, aspect.name) < 0))
                aspect.name = name;
        }
        if (!aspect.name)
            return aspects;
        for (int side = SIDE_A; side < SIDES; side++)
            aspect.values[side] = take_values(arena, &sides[side], aspect.name, &next[side]);
        *LIST_ADD(arena, &aspects) = aspect;
    }
}

double side_efficiency(const struct side *side, enum efficiency which)
{
    const struct overview *overview = &side->overview;
    const double part = which == COMM_EFF ? overview->peak_time : overview->useful_time;
    const double whole = which == LOAD_BALANCE ? overview->peak_time : overview->capacity_time;

    return round(1e6 * part / whole) / 1e4;
}
