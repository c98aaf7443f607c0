/* Two jobs as wholes: a row for each thing that can differ. */
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "report/diff/setup.h"
#include "report/diff/tables.h"
#include "report/text/units.h"

static const struct column columns[] = {
    { "Item", COLUMN_TEXT, COLUMN_DEFAULT,
      "a field of the list or of a network test's run, Binding, or a setting" },
    { "A", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its value in the first job" },
    { "B", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its value in the second" },
    { "ChangePct", COLUMN_PERCENT, COLUMN_DEFAULT | COLUMN_SIGNED, "from A to B, for a number" },
    { "Differs", COLUMN_TEXT, COLUMN_DEFAULT, "yes where a text is not the same" },
    { 0 },
};

const struct view diff_job_view = { "diff --by=job", NULL, columns, NULL };

static const struct total {
    const char *name;
    size_t offset;
    struct figure (*format)(double);
} totals[] = {
    { "NNodes", offsetof(struct overview, nodes), format_exact },
    { "Ranks", offsetof(struct overview, ranks), format_exact },
    { "RankTime", offsetof(struct overview, wall_time), format_seconds },
    { "MPITime", offsetof(struct overview, mpi_time), format_seconds },
    { "P2PMsgs", offsetof(struct overview, p2p_msgs), format_count },
    { "P2PBytes", offsetof(struct overview, p2p_bytes), format_bytes },
    { "OffNodeBytes", offsetof(struct overview, offnode_bytes), format_bytes },
    { "CollCalls", offsetof(struct overview, coll_calls), format_count },
    { "CollBytes", offsetof(struct overview, coll_bytes), format_bytes },
    { "RMABytes", offsetof(struct overview, rma_bytes), format_bytes },
};

static const char *const job_texts[] = { "App", "Library", "NodeList", "State", "Data", NULL };
static const char *const run_texts[] = {
    "Tool", "Version", "Mode", "NNodes", "Ranks", "NodeList", "MPI", "UCX", "Settings", NULL,
};

/* The ChangePct of a text item: blank for people, since "-" would mean unknown. */
static struct value no_change(const struct call *call)
{
    return text_value(table_is_for_people(call) ? "" : NULL);
}

static void add_row(struct table *table, const char *item, const struct value shown[SIDES],
                    struct value change, bool differs)
{
    static const char *const names[] = { "Item", "A", "B", "ChangePct", "Differs" };
    const struct value values[] = {
        text_value(item), shown[SIDE_A], shown[SIDE_B], change, text_value(differs ? "yes" : NULL),
    };

    table_add(table, &(struct row){ LENGTH(values), names, values });
}

static void add_aspect(struct call *call, struct table *table, struct aspect aspect)
{
    const char *a = aspect.values[SIDE_A], *b = aspect.values[SIDE_B];

    if (a || b)
        add_row(table, aspect.name, (struct value[]){ text_value(a), text_value(b) },
                no_change(call), aspect_differs(&aspect));
}

static void add_texts(struct call *call, struct table *table, const char *const *items,
                      const struct rows *a_rows, const struct rows *b_rows)
{
    for (; *items; items++)
        add_aspect(call, table,
                   (struct aspect){ *items,
                                    { distinct_values(&call->arena, a_rows, *items),
                                      distinct_values(&call->arena, b_rows, *items) } });
}

static void add_numbers(struct call *call, struct table *table, const char *item,
                        const double numbers[SIDES], struct figure (*format)(double))
{
    struct value values[SIDES] = { number_value(numbers[SIDE_A]), number_value(numbers[SIDE_B]) };
    struct value change = value_change_percent(values[SIDE_A], values[SIDE_B]);

    if (table_is_for_people(call) && !call_option(call, "noconvert"))
        for (int side = SIDE_A; side < SIDES; side++)
            values[side] = text_value(arena_printf(&call->arena, "%s", format(numbers[side]).text));
    add_row(table, item, values, change, false);
}

static double elapsed(const struct side *side)
{
    const struct overview *overview = &side->overview;
    bool whole_job = overview->jobs.count == 1 && !strchr(overview->id, '.');

    return whole_job ? row_number(overview->jobs.items, "Elapsed") : NAN;
}

static void add_totals(struct call *call, struct table *table, const struct side sides[SIDES])
{
    double numbers[SIDES] = { elapsed(&sides[SIDE_A]), elapsed(&sides[SIDE_B]) };

    add_numbers(call, table, "Elapsed", numbers, format_elapsed);
    for (size_t i = 0; i < LENGTH(totals); i++) {
        for (int side = SIDE_A; side < SIDES; side++)
            memcpy(&numbers[side], (const char *)&sides[side].overview + totals[i].offset,
                   sizeof *numbers);
        if (numbers[SIDE_A] > 0 || numbers[SIDE_B] > 0 || !table_is_for_people(call))
            add_numbers(call, table, totals[i].name, numbers, totals[i].format);
    }
}

/* These rows follow those of the first release, which scripts may take by position. */
static void add_setup(struct call *call, struct table *table, const struct side sides[SIDES])
{
    const struct aspects settings = aspects_of_settings(&call->arena, sides);
    const double wire[SIDES] = { sides[SIDE_A].overview.wire_bytes,
                                 sides[SIDE_B].overview.wire_bytes };

    for (enum efficiency which = 0; which < EFFICIENCIES; which++) {
        const double percents[SIDES] = { side_efficiency(&sides[SIDE_A], which),
                                         side_efficiency(&sides[SIDE_B], which) };
        if (isfinite(percents[SIDE_A]) || isfinite(percents[SIDE_B]))
            add_numbers(call, table, efficiency_names[which], percents, format_percent);
    }
    if (!isnan(wire[SIDE_A]) || !isnan(wire[SIDE_B]))
        add_numbers(call, table, "WireBytes", wire, format_bytes);
    add_aspect(call, table, aspect_of_field(&call->arena, sides, "Transport"));
    add_aspect(call, table, aspect_of_binding(&call->arena, sides));
    EACH (setting, settings)
        add_aspect(call, table, *setting);
}

int diff_print_job(struct call *call, const struct side sides[SIDES], bool tests)
{
    const struct side *a = &sides[SIDE_A], *b = &sides[SIDE_B];
    struct table *table;
    int status = table_open(call, &diff_job_view, &table);

    if (status)
        return status;
    add_row(table, "JobID",
            (struct value[]){ text_value(a->overview.id), text_value(b->overview.id) },
            no_change(call), false);
    if (tests) {
        add_texts(call, table, run_texts, &a->runs, &b->runs);
    } else {
        add_texts(call, table, job_texts, &a->overview.jobs, &b->overview.jobs);
        add_totals(call, table, sides);
        /* Without --by, diff_print_changes has told these. */
        if (call_option(call, "by"))
            add_setup(call, table, sides);
    }
    return table_close(table);
}
