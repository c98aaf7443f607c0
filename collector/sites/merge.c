#include "collector/sites/merge.h"

#include <string.h>
#include <sys/param.h>

#include "common/bundle/totals.h"
#include "common/operations.h"
#include "common/ranklist.h"

enum {
    /* While ranks are added: beyond the first, new stacks lose their callers; then they are lost.
     */
    MOST_DEEP_GATHERED = 8192,
    MOST_GATHERED = 16384,
    /* In the bundle. */
    MOST_DEEP_STACKS = 256,
    MOST_STACKS = 2048,
};

_Static_assert((int)SITES_MAX_FRAMES <= (int)SITE_MAX_DEPTH, "a dump's stack fits a bundle's");

struct adding {
    struct arena *arena;
    struct sites_section *section;
    const struct site_records *records;
    const struct rank_record *rank;
    /* What earlier ranks added is in the order of its keys. This rank's comes after it. */
    size_t sorted_stacks, sorted_places;
    bool is_estimated[OPERATION_COUNT];
};

static struct site_place place_of(const struct dumped_object *object, uint64_t return_address)
{
    struct site_place place = {
        .build = object->build,
        .path = object->path,
        .offset = return_address - 1 - object->record->bias,
    };

    place.key = site_place_key(&place);
    return place;
}

static void keep_place(struct adding *adding, struct site_place place)
{
    struct sites_section *section = adding->section;
    const struct sites_section sorted = { .places = { section->places.items,
                                                      adding->sorted_places } };

    if (sites_find_place(&sorted, place.key))
        return;
    place.build = place.build ? arena_printf(adding->arena, "%s", place.build) : NULL;
    place.path = arena_printf(adding->arena, "%s", place.path);
    place.pid = adding->rank->pid;
    *LIST_ADD(adding->arena, &section->places) = place;
}

static struct site_stack *find_stack(const struct adding *adding, struct site_stack *stack)
{
    stack->key = site_stack_key(stack);
    if (!adding->sorted_stacks)
        return NULL;
    return bsearch(stack, adding->section->stacks.items, adding->sorted_stacks, sizeof *stack,
                   compare_site_keys);
}

static void add_time(struct adding *adding, uint32_t op, const struct site_place *places,
                     uint32_t depth, uint64_t ns, uint64_t estimated_ns)
{
    struct sites_section *section = adding->section;
    struct site_stack wanted = { .op = op, .depth = depth };

    for (uint32_t i = 0; i < depth; i++)
        wanted.places[i] = places[i].key;
    struct site_stack *stack = find_stack(adding, &wanted);
    if (!stack && section->stacks.count >= MOST_DEEP_GATHERED) {
        wanted.depth = 1;
        stack = find_stack(adding, &wanted);
    }
    if (!stack && section->stacks.count >= MOST_GATHERED)
        return;
    if (!stack) {
        for (uint32_t i = 0; i < wanted.depth; i++)
            keep_place(adding, places[i]);
        stack = LIST_ADD(adding->arena, &section->stacks);
        *stack = wanted;
    }
    stack->ns = count_add(stack->ns, ns);
    stack->estimated_ns = count_add(stack->estimated_ns, estimated_ns);
    *LIST_ADD(adding->arena, &stack->ranks) = adding->rank->rank;
}

/* Returns how many of the frames can be told. There is none if the first is inside MPI. */
static uint32_t find_places(const struct site_records *records, size_t objects,
                            const uint64_t *frames, uint32_t count, struct site_place *places)
{
    for (uint32_t depth = 0; depth < count; depth++) {
        const struct dumped_object *object = site_records_object(records, objects, frames[depth]);
        if (!object || (depth == 0 && object->record->is_mpi))
            return depth;
        places[depth] = place_of(object, frames[depth]);
    }
    return count;
}

static void add_stacks(struct adding *adding, uint64_t most_ns)
{
    const struct site_records *records = adding->records;
    double all_ns = 0;

    EACH (stack, records->stacks)
        all_ns += (double)stack->ns;
    /* A running rank has gone on since its MPI dump was copied. */
    const double share = all_ns > (double)most_ns ? (double)most_ns / all_ns : 1;
    EACH (stack, records->stacks) {
        const struct sites_stack *record = stack->record;
        struct site_place places[SITE_MAX_DEPTH];
        const uint64_t ns = (uint64_t)((double)stack->ns * share);
        if (ns == 0)
            continue;
        const uint32_t depth =
            find_places(records, stack->objects_before, record->frames, record->depth, places);
        if (depth > 0)
            add_time(adding, record->op, places, depth, ns,
                     adding->is_estimated[record->op] ? ns : MIN(stack->sampled_ns, ns));
    }
}

/* A call that never returned was not unwound, so it has a site only if no binding made it. */
static void add_stop(struct adding *adding, uint64_t stuck_ns)
{
    const struct rank_record *rank = adding->rank;
    const struct site_records *records = adding->records;
    struct site_place place;

    if (!rank->stuck.calls.count ||
        !find_places(records, records->objects.count, &rank->call_address, 1, &place))
        return;
    keep_place(adding, place);
    *LIST_ADD(adding->arena, &adding->section->stops) =
        (struct site_stop){ .pid = rank->pid, .rank = rank->rank, .place = place.key };

    const struct stuck_call *call = rank->stuck.calls.items;
    if (stuck_ns > 0 && call->stuck_ns <= stuck_ns)
        add_time(adding, call->op, &place, 1, call->stuck_ns, 0);
}

static void join_stack(struct arena *arena, struct site_stack *sum, const struct site_stack *more)
{
    sum->ns = count_add(sum->ns, more->ns);
    sum->estimated_ns = count_add(sum->estimated_ns, more->estimated_ns);
    EACH (rank, more->ranks)
        *LIST_ADD(arena, &sum->ranks) = *rank;
}

static void join_equal_stacks(struct arena *arena, struct sites_section *section)
{
    struct site_stack *stacks = section->stacks.items;
    size_t kept = 0;

    LIST_SORT(&section->stacks, compare_site_keys);
    EACH (stack, section->stacks)
        if (kept > 0 && stacks[kept - 1].key == stack->key)
            join_stack(arena, &stacks[kept - 1], stack);
        else
            stacks[kept++] = *stack;
    section->stacks.count = kept;
}

static void join_equal_places(struct sites_section *section)
{
    struct site_place *places = section->places.items;
    size_t kept = 0;

    LIST_SORT(&section->places, compare_site_keys);
    EACH (place, section->places)
        if (kept == 0 || places[kept - 1].key != place->key)
            places[kept++] = *place;
    section->places.count = kept;
}

void sites_add_rank(struct bundle *bundle, const struct rank_record *rank,
                    const struct site_records *records)
{
    struct sites_section *section = bundle_data(bundle, &data_kind_sites);
    struct adding adding = {
        &bundle->arena, section, records, rank, section->stacks.count, section->places.count, { 0 },
    };
    struct totals totals = { 0 };
    uint64_t stuck_ns = 0;

    totals_add_rank(&totals, rank);
    const uint64_t mpi_ns = total(&totals, TOTAL_TIME_NS);
    if (mpi_ns == UNKNOWN)
        return;
    EACH (comm, rank->comms)
        EACH (op, comm->ops) {
            adding.is_estimated[op->op] |= op->time_estimated;
            stuck_ns += op->stuck_ns == UNKNOWN ? 0 : op->stuck_ns;
        }
    add_stop(&adding, stuck_ns);
    add_stacks(&adding, mpi_ns - MIN(stuck_ns, mpi_ns));
    if (section->stacks.count > adding.sorted_stacks)
        join_equal_stacks(adding.arena, section);
    if (section->places.count > adding.sorted_places)
        join_equal_places(section);
}

static int costliest_first(const void *left_item, const void *right_item)
{
    const struct site_stack *left = left_item, *right = right_item;

    return left->ns != right->ns ? COMPARE(right->ns, left->ns) : COMPARE(left->key, right->key);
}

static void sort_ranks(struct site_stack *stack)
{
    uint32_t *ranks = stack->ranks.items;
    size_t kept = 0;

    LIST_SORT(&stack->ranks, compare_ranks);
    EACH (rank, stack->ranks)
        if (kept == 0 || ranks[kept - 1] != *rank)
            ranks[kept++] = *rank;
    stack->ranks.count = kept;
}

static void drop_unused_places(struct arena *arena, struct sites_section *section)
{
    struct site_place *places = section->places.items;
    bool *is_used = arena_alloc(arena, section->places.count, sizeof *is_used);
    size_t kept = 0;

    EACH (stack, section->stacks)
        for (uint32_t i = 0; i < stack->depth; i++)
            is_used[sites_find_place(section, stack->places[i]) - places] = true;
    EACH (stop, section->stops)
        is_used[sites_find_place(section, stop->place) - places] = true;
    EACH (place, section->places)
        if (is_used[place - places])
            places[kept++] = *place;
    section->places.count = kept;
}

void sites_trim(struct arena *arena, struct sites_section *section)
{
    LIST_SORT(&section->stacks, costliest_first);
    for (size_t i = MOST_DEEP_STACKS; i < section->stacks.count; i++) {
        struct site_stack *stack = &section->stacks.items[i];
        stack->depth = 1;
        stack->key = site_stack_key(stack);
    }
    join_equal_stacks(arena, section);
    LIST_SORT(&section->stacks, costliest_first);
    section->stacks.count = MIN(section->stacks.count, MOST_STACKS);
    EACH (stack, section->stacks)
        sort_ranks(stack);
    drop_unused_places(arena, section);
}
