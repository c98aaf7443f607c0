/* Two jobs by call site, the largest change first. */
#include <string.h>

#include "report/diff/tables.h"
#include "report/sites/sites.h"

enum { TOP_IN_OVERVIEW = 5, TIME = COLUMN_DEFAULT | COLUMN_SUMS };
enum { PLACE = COLUMN_DEFAULT | COLUMN_SHRINKS | COLUMN_KEEPS_END };

static const struct column columns[] = {
    { "Op", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the MPI function" },
    { "Function", COLUMN_TEXT, PLACE | COLUMN_SPARE, "its caller" },
    { "SiteA", COLUMN_TEXT, PLACE, "the call's line in the first job" },
    { "SiteB", COLUMN_TEXT, PLACE, "its line in the second" },
    { "TimeA", COLUMN_SECONDS, TIME, "time in the first job, summed over ranks", "estimated" },
    { "TimeB", COLUMN_SECONDS, TIME, "time in the second", "estimated" },
    { "TimeDiff", COLUMN_SECONDS, TIME | COLUMN_SIGNED, "TimeB minus TimeA", "estimated" },
    { 0 },
};

const struct view diff_sites_view = { "diff --by=site", NULL, columns, "" };

static struct value field_of(const struct pair *pair, int side, const char *column)
{
    return pair->rows[side] ? *row_value(pair->rows[side], column) : text_value(NULL);
}

static struct value time_of(const struct pair *pair, int side)
{
    return number_value(pair->rows[side] ? row_number(pair->rows[side], "Time") : 0);
}

static double size_of_change(const struct pair *pair)
{
    return fabs(time_of(pair, SIDE_B).real - time_of(pair, SIDE_A).real);
}

static int by_change(const void *left, const void *right)
{
    return COMPARE(size_of_change(right), size_of_change(left));
}

static int by_line(const void *left, const void *right)
{
    return COMPARE(row_number(left, "Line"), row_number(right, "Line"));
}

static bool are_alike(const struct row *left, const struct row *right)
{
    const char *left_op = row_text(left, "Op"), *right_op = row_text(right, "Op");

    return strcmp(row_text(left, "Function"), row_text(right, "Function")) == 0 &&
           strcmp(left_op ? left_op : "", right_op ? right_op : "") == 0;
}

static struct rows calls_like(struct arena *arena, const struct rows *sites, const struct row *one)
{
    struct rows alike = { 0 };

    EACH (site, *sites)
        if (are_alike(site, one))
            *LIST_ADD(arena, &alike) = *site;
    LIST_SORT(&alike, by_line);
    return alike;
}

/*
 * An edit moves lines. So where a function has as many calls of an operation in both jobs, they
 * pair off in the order of their lines; otherwise only equal lines do.
 */
static struct pairs pair_sites(struct arena *arena, const struct rows *a, const struct rows *b)
{
    const struct pairs by_function = pairs_join(arena, a, b, "Op", "Function");
    json_t *done = json_object();
    struct pairs pairs = { 0 };

    EACH (pair, by_function) {
        const struct row *one = pair_row(pair);
        const char *op = row_text(one, "Op");
        const char *key = arena_printf(arena, "%s\n%s", op ? op : "", row_text(one, "Function"));
        if (json_object_get(done, key))
            continue;
        json_object_set_new_nocheck(done, key, json_true());
        const struct rows in_a = calls_like(arena, a, one), in_b = calls_like(arena, b, one);
        const struct pairs more =
            pairs_join(arena, &in_a, &in_b, "Op", in_a.count == in_b.count ? "Function" : "Site");
        EACH (found, more)
            *LIST_ADD(arena, &pairs) = *found;
    }
    json_decref(done);
    return pairs;
}

static void add_pair(struct table *table, const struct pair *pair)
{
    static const char *const names[] = {
        "Op", "Function", "SiteA", "SiteB", "TimeA", "TimeB", "TimeDiff", "estimated",
    };
    const struct value values[] = {
        *row_value(pair_row(pair), "Op"),
        *row_value(pair_row(pair), "Function"),
        field_of(pair, SIDE_A, "Site"),
        field_of(pair, SIDE_B, "Site"),
        time_of(pair, SIDE_A),
        time_of(pair, SIDE_B),
        value_change(time_of(pair, SIDE_A), time_of(pair, SIDE_B)),
        number_value(field_of(pair, SIDE_A, "estimated").real > 0 ||
                     field_of(pair, SIDE_B, "estimated").real > 0),
    };

    table_add(table, &(struct row){ LENGTH(values), names, values });
}

/* Without lines the sites only repeat the function's name, and leave it no room. */
static const struct view *choose_view(struct call *call, const struct side sides[SIDES])
{
    if (!table_is_for_people(call) || sites_have_lines(&sides[SIDE_A].sites) ||
        sites_have_lines(&sides[SIDE_B].sites))
        return &diff_sites_view;
    return view_with_defaults(call, &diff_sites_view, "", "SiteA,SiteB");
}

int diff_print_sites(struct call *call, const struct side sides[SIDES], bool only_top)
{
    struct table *table;

    for (const struct side *side = sides; side < sides + SIDES; side++)
        if (!side->sites.count)
            return call_fail(call, STATUS_NO_DATA, "%s has no call sites to compare",
                             side->overview.label);

    const struct view *view = choose_view(call, sides);
    const int status = only_top ? table_open_top(call, view, TOP_IN_OVERVIEW, &table)
                                : table_open(call, view, &table);
    if (status)
        return status;
    struct pairs pairs = pair_sites(&call->arena, &sides[SIDE_A].sites, &sides[SIDE_B].sites);
    LIST_SORT(&pairs, by_change);
    EACH (pair, pairs)
        add_pair(table, pair);
    return table_close(table);
}
