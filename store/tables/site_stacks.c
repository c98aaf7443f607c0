/* Stacks summed over bundles. This is in C because SQLite would sort every node's copy of each. */
#include <inttypes.h>
#include <string.h>

#include "common/bundle/sites.h"
#include "common/ranklist.h"
#include "store/connection.h"
#include "store/table.h"

enum { BUNDLES, WITH_RANKS };

struct sum {
    struct site_stack stack; /* its ranks are of every bundle so far, and may repeat */
    size_t distinct_ranks;   /* when repeats were last dropped */
    double time, estimated_time;
    int64_t witness;
    uint64_t named;
};

struct sums {
    struct arena *arena;
    bool with_ranks;
    LIST(struct sum) list;
    size_t sorted; /* so many at the start of the list are in the order of their keys */
};

static void drop_repeated_ranks(struct sum *sum)
{
    uint32_t *ranks = sum->stack.ranks.items;
    size_t distinct = 0;

    LIST_SORT(&sum->stack.ranks, compare_ranks);
    EACH (rank, sum->stack.ranks)
        if (distinct == 0 || *rank != ranks[distinct - 1])
            ranks[distinct++] = *rank;
    sum->distinct_ranks = sum->stack.ranks.count = distinct;
}

static void add(struct sums *sums, struct sum *sum, const struct sum *more)
{
    sum->time += more->time;
    sum->estimated_time += more->estimated_time;
    if (more->named > sum->named || (more->named == sum->named && more->witness < sum->witness)) {
        sum->named = more->named;
        sum->witness = more->witness;
    }
    for (size_t i = 0; sums->with_ranks && i < more->stack.ranks.count; i++)
        *LIST_ADD(sums->arena, &sum->stack.ranks) = more->stack.ranks.items[i];
    if (sum->stack.ranks.count > 2 * sum->distinct_ranks)
        drop_repeated_ranks(sum);
}

static void sort_and_merge(struct sums *sums)
{
    struct sum *last = NULL;

    LIST_SORT(&sums->list, compare_site_keys);
    EACH (sum, sums->list) {
        if (last && last->stack.key == sum->stack.key) {
            add(sums, last, sum);
        } else {
            last = last ? last + 1 : sums->list.items;
            *last = *sum;
        }
    }
    sums->sorted = sums->list.count = last ? (size_t)(last - sums->list.items) + 1 : 0;
}

static double seconds(uint64_t nanoseconds)
{
    return nanoseconds == UNKNOWN ? 0 : (double)nanoseconds / 1e9;
}

static void add_bundle(struct sums *sums, int64_t id, const struct sites_section *section)
{
    uint64_t named = 0;

    EACH (place, section->places)
        named += place->names.count > 0;
    EACH (stack, section->stacks) {
        const struct sum more = { *stack, 0,    seconds(stack->ns), seconds(stack->estimated_ns),
                                  id,     named };
        struct sum *sum = sums->sorted ? bsearch(stack, sums->list.items, sums->sorted, sizeof *sum,
                                                 compare_site_keys)
                                       : NULL;
        if (!sum) {
            sum = LIST_ADD(sums->arena, &sums->list);
            *sum = (struct sum){ *stack, .witness = id };
            memset(&sum->stack.ranks, 0, sizeof sum->stack.ranks);
        }
        add(sums, sum, &more);
    }
    if (sums->list.count > 2 * sums->sorted)
        sort_and_merge(sums);
}

static const char *places_text(struct arena *arena, const struct site_stack *stack)
{
    enum { DIGITS = 16 };
    char *text = arena_alloc(arena, stack->depth * DIGITS + 1, 1);

    for (size_t i = 0; i < stack->depth; i++)
        snprintf(text + i * DIGITS, DIGITS + 1, "%016" PRIx64, stack->places[i]);
    return text;
}

static void add_row(struct table_rows *rows, struct sum *sum)
{
    struct arena *arena = &rows->turn_arena;
    const struct site_stack *stack = &sum->stack;

    drop_repeated_ranks(sum);
    cell_count(rows, stack->op);
    cell_text(rows, places_text(arena, stack));
    cell_value(rows, sql_real(sum->time));
    cell_value(rows, sql_real(sum->estimated_time));
    cell_text(rows, stack->ranks.count
                        ? ranklist_format(arena, stack->ranks.items, stack->ranks.count)
                        : NULL);
    cell_value(rows, sql_integer(sum->witness));
    cell_count(rows, sum->named);
}

static int fill(struct table_rows *rows, struct error *err)
{
    struct sums sums = { &rows->turn_arena, table_integer_argument(rows, WITH_RANKS) };

    for (const char *list = table_text_argument(rows, BUNDLES); list && *list;
         list += strcspn(list, ","), list += strspn(list, ",")) {
        const int64_t id = strtoll(list, NULL, 10);
        struct bundle bundle;
        const int status = store_read_bundle(rows->store, id, SECTION_SITES, &bundle, err);
        if (status == 0)
            add_bundle(&sums, id, bundle_data(&bundle, &data_kind_sites));
        bundle_free(&bundle);
        if (status < 0)
            return -1;
    }
    sort_and_merge(&sums);
    EACH (sum, sums.list)
        add_row(rows, sum);
    return 0;
}

/*
 * A row for each stack in the bundles that are listed, as "7,12"; with the ranks that called, if
 * the last argument is 1. places joins the keys of bundle_site_places, innermost first. witness is
 * the bundle with that stack in which the most places have names, and named counts those.
 */
const struct bundle_table bundle_table_site_stacks = {
    "op, places, time, estimated_time, ranks, witness, named",
    .fill = fill,
    .arguments = 2,
};
