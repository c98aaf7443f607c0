#include "report/sites/sites.h"

#include <inttypes.h>
#include <string.h>

#include "common/ranklist.h"
#include "report/sites/places.h"

/* Past this, reading every bundle is no slower than sending the list. */
enum { MOST_WITNESSES = 500 };

/* The stacks that are the same down to the depth that was asked for. */
struct site {
    const struct row *stack; /* the costliest */
    struct frame frames[SITES_DEEPEST];
    size_t depth;
    double time, estimated_time;
    bool several_places, several_builds;
    LIST(const char *) rank_lists;
};

struct sites {
    struct site *items;
    size_t count, capacity;
};

static int costliest_stack_first(const void *left, const void *right)
{
    return COMPARE(row_number(right, "time"), row_number(left, "time"));
}

static int costliest_site_first(const void *left_item, const void *right_item)
{
    const struct site *left = left_item, *right = right_item;

    return COMPARE(right->time, left->time);
}

static const char *list_witnesses(struct arena *arena, const struct rows *stacks)
{
    const char *list = ",";
    size_t count = 0;

    EACH (stack, *stacks) {
        char item[32];
        snprintf(item, sizeof item, ",%.0f,", row_number(stack, "witness"));
        if (strstr(list, item))
            continue;
        if (++count > MOST_WITNESSES)
            return NULL;
        list = arena_printf(arena, "%s%s", list, item + 1);
    }
    return list;
}

static void name_places(struct call *call, const struct rows *stacks, size_t depth,
                        struct places *places)
{
    /* One more, because the first may turn out to be a binding. */
    for (size_t level = 0; level <= depth; level++)
        EACH (stack, *stacks)
            if (strlen(row_text(stack, "places")) > level * KEY_DIGITS)
                places_want(call, places, row_text(stack, "places") + level * KEY_DIGITS);
    places_look_up(call, places);
}

/* Calls on one line are one site, and so are those in a function that has no lines. */
static const char *identity_of(struct arena *arena, const struct site *site)
{
    const char *text = row_text(site->stack, "op");

    for (const struct frame *frame = site->frames; frame < site->frames + site->depth; frame++)
        text =
            arena_printf(arena, "%s\n%s\n%s\n%s:%" PRIu32 "\n%s", text,
                         basename(frame->place->path), frame_function(arena, frame),
                         frame->name.file ? frame->name.file : "", frame->name.line,
                         !frame->name.function && frame->place->build ? frame->place->build : "");
    return text;
}

static void add_stack(struct arena *arena, struct site *site, const struct row *stack,
                      const struct site_place *place)
{
    /* NOLINTNEXTLINE(*NullDereference): a site that has a position is in the list */
    const struct site_place *first = site->frames->place;

    site->time += row_number(stack, "time");
    site->estimated_time += row_number(stack, "estimated_time");
    site->several_places |= place != first;
    site->several_builds |= place != first && (!place->build || !first->build ||
                                               strcmp(place->build, first->build) != 0);
    if (row_text(stack, "ranks"))
        *LIST_ADD(arena, &site->rank_lists) = row_text(stack, "ranks");
}

static struct sites group_stacks(struct arena *arena, const struct rows *stacks,
                                 const struct places *places, size_t depth)
{
    struct sites sites = { 0 };
    json_t *positions = json_object();

    EACH (stack, *stacks) {
        struct arena scratch = { 0 };
        struct site site = { .stack = stack };
        site.depth = places_frames(places, row_text(stack, "places"), site.frames, depth);
        if (site.depth == 0 || !row_text(stack, "op"))
            continue;
        const char *identity = identity_of(&scratch, &site);
        if (!json_object_get(positions, identity)) {
            json_object_set_new_nocheck(positions, identity, json_integer((json_int_t)sites.count));
            *LIST_ADD(arena, &sites) = site;
        }
        const json_int_t position = json_integer_value(json_object_get(positions, identity));
        add_stack(arena, &sites.items[position], stack, site.frames->place);
        arena_free(&scratch);
    }
    json_decref(positions);
    LIST_SORT(&sites, costliest_site_first);
    return sites;
}

static const char *callers_of(struct arena *arena, const struct site *site)
{
    const char *text = NULL;

    for (const struct frame *frame = site->frames + 1; frame < site->frames + site->depth;
         frame++) {
        const char *caller = frame_function(arena, frame), *label = frame_label(arena, frame);
        if (strcmp(caller, label) != 0)
            caller = arena_printf(arena, "%s (%s)", caller, label);
        text = text ? arena_printf(arena, "%s < %s", text, caller) : caller;
    }
    return text;
}

static struct ranklist ranks_of(struct arena *arena, const struct site *site)
{
    struct ranklist list = { 0 };

    EACH (text, site->rank_lists) {
        size_t kept = 0;
        ranklist_parse(arena, *text, 2 * (size_t)MAX_WORLD_SIZE, &list);
        LIST_SORT(&list.ranks, compare_ranks);
        EACH (rank, list.ranks)
            if (kept == 0 || list.ranks.items[kept - 1] != *rank)
                list.ranks.items[kept++] = *rank;
        list.ranks.count = kept;
    }
    return list;
}

static struct value whole_value(uint64_t number)
{
    return (struct value){ .type = number ? VALUE_INTEGER : VALUE_NULL,
                           .integer = (int64_t)number };
}

static const char *const NAMES[] = {
    "Time",    "TimePct", "estimated", "Function", "Site",     "Op",
    "class",   "File",    "Path",      "Line",     "Object",   "ObjectPath",
    "BuildID", "Offset",  "Callers",   "Ranks",    "RankList", "is_named",
};

static void add_row(struct call *call, const struct site *site, struct rows *rows)
{
    struct arena scratch = { 0 };
    const struct site_place *place = site->frames->place;
    const struct site_name *name = &site->frames->name;
    const struct ranklist list = ranks_of(&scratch, site);
    const bool has_build_id = place->build && !site->several_builds &&
                              strncmp(place->build, BUILD_OF_FILE, strlen(BUILD_OF_FILE)) != 0;
    const struct value values[LENGTH(NAMES)] = {
        number_value(site->time),
        number_value(round(1e6 * site->time / call->overview.mpi_time) / 1e4),
        number_value(site->estimated_time > 0.01 * site->time),
        text_value(frame_function(&scratch, site->frames)),
        text_value(frame_label(&scratch, site->frames)),
        *row_value(site->stack, "op"),
        *row_value(site->stack, "class"),
        text_value(name->file ? basename(name->file) : NULL),
        text_value(name->file),
        whole_value(name->line),
        text_value(basename(place->path)),
        text_value(place->path),
        text_value(has_build_id ? place->build : NULL),
        text_value(site->several_places ? NULL
                                        : arena_printf(&scratch, "0x%" PRIx64, place->offset)),
        text_value(callers_of(&scratch, site)),
        whole_value(list.ranks.count),
        text_value(list.ranks.count ? ranklist_format(&scratch, list.ranks.items, list.ranks.count)
                                    : NULL),
        number_value(name->function != NULL),
    };

    rows_add(&call->arena, rows, &(struct row){ LENGTH(NAMES), NAMES, values });
    arena_free(&scratch);
}

static void add_row_for_rest(struct call *call, const struct sites *sites, struct rows *rows)
{
    double rest = call->overview.mpi_time;

    EACH (site, *sites)
        rest -= site->time;
    /* Less is rounding: each rank's share of each site is in whole nanoseconds. */
    if (!(rest > 1e-6 * call->overview.mpi_time))
        return;

    const struct value values[LENGTH(NAMES)] = {
        number_value(rest),
        number_value(round(1e6 * rest / call->overview.mpi_time) / 1e4),
        number_value(call->overview.estimated_time > 0),
        text_value("(no site)"),
        text_value("(no site)"),
    };
    rows_add(&call->arena, rows, &(struct row){ LENGTH(NAMES), NAMES, values });
}

int sites_load(struct call *call, size_t depth, bool with_ranks, struct rows *rows)
{
    struct rows stacks = { 0 };
    struct places places;

    call_set_flag(call, "ranks", with_ranks);
    int status = call_fetch(call, "sites/stacks", &stacks);
    call_set_flag(call, "ranks", false);
    if (status || !stacks.count)
        return status;
    LIST_SORT(&stacks, costliest_stack_first);
    if ((status = places_load(call, list_witnesses(&call->arena, &stacks), &places)))
        return status;
    name_places(call, &stacks, depth, &places);

    const struct sites sites = group_stacks(&call->arena, &stacks, &places, depth);
    EACH (site, sites)
        add_row(call, site, rows);
    add_row_for_rest(call, &sites, rows);
    return 0;
}

bool sites_have_lines(const struct rows *sites)
{
    EACH (site, *sites)
        if (row_text(site, "File"))
            return true;
    return false;
}
