#include "report/charts/sparklines.h"
#include "report/charts/terminal.h"
#include "report/cli/command.h"
#include "report/selection/jobs.h"

enum { FEWEST_POINTS = 2 };

/* clang-format off */
#define FIGURES                                                                                    \
    { "Time", COLUMN_SECONDS, COLUMN_DEFAULT, "from the first interval's start to this one's" },   \
    { "Start", COLUMN_MOMENT, 0, "when the interval began" },                                      \
    { "Interval", COLUMN_SECONDS, 0, "its length" },                                               \
    { "P2PBytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS, "bytes sent point to point" },       \
    { "CollBytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS, "bytes handed to collectives" },    \
    { "RMABytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS, "bytes of one-sided accesses" },     \
    { "MPITime", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_SUMS, "time in MPI, summed over ranks",   \
      "estimated" },                                                                               \
    { "RankTime", COLUMN_SECONDS, COLUMN_SUMS, "time for which ranks ran, summed over them" },     \
    { "MPIPct", COLUMN_PERCENT, COLUMN_DEFAULT, "MPITime as a share of RankTime", "estimated" }
/* clang-format on */

static const struct column columns[] = { FIGURES, { 0 } };

static const struct column step_columns[] = {
    { "JobID", COLUMN_TEXT, COLUMN_DEFAULT, "the step" },
    FIGURES,
    { 0 },
};

static const struct view view = { "timeline", "timeline", columns, NULL };
static const struct view step_view = { "timeline --by=step", "timeline", step_columns, NULL };

static int refuse_for_lack(struct call *call)
{
    if (call->overview.detail_dropped)
        return call_fail(call, STATUS_NO_DATA, "%s has no timeline left", call->overview.label);
    return call_fail(call, STATUS_NO_DATA,
                     "%s has no timeline: only mpiacct's own probe records one",
                     call->overview.label);
}

static int print_steps(struct call *call)
{
    struct table *table;
    int status = table_open(call, &step_view, &table);

    call_set_flag(call, "by_step", true);
    if (status || (status = table_fill(call, table)))
        return status;
    return table_row_count(table) ? 0 : refuse_for_lack(call);
}

static int print_points(struct call *call, const struct rows *points)
{
    struct table *table;
    int status = table_open(call, &view, &table);

    if (status)
        return status;
    EACH (point, *points)
        table_add(table, point);
    return table_close(table);
}

static int run(struct call *call)
{
    bool by_step = call_option_is(call, "by", "step");
    bool drawn = !by_step && table_is_default(call) && terminal_takes_charts();
    int64_t most = drawn ? sparklines_room() : TIMELINE_MAX_POINTS;
    struct rows points = { 0 };
    int status = call_option_number(call, "points", FEWEST_POINTS, TIMELINE_MAX_POINTS, &most);

    json_object_set_new(call->parameters, "points", json_integer(most));
    if (status || (status = call_need_detail(call)))
        return status;
    if (by_step)
        return print_steps(call);
    if ((status = call_fetch(call, view.query, &points)))
        return status;
    if (!points.count)
        return refuse_for_lack(call);
    if (!drawn)
        return print_points(call, &points);
    sparklines_show(call, &points);
    return 0;
}

const struct command command_timeline = {
    .name = "timeline",
    .summary = "traffic and time in MPI over the course of a job",
    .description = "Sums all ranks in equal intervals. A terminal gets sparklines, each scaled to "
                   "its own peak. With an output option, in a pipe, under NO_COLOR or without "
                   "UTF-8 there is a table instead.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "points", 0, "N", "at most this many intervals, from 2 to 256" },
            { "by", 0, "job|step",
              "one timeline for all (the default), or a table with each step's", OPTION_LATER },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct timeline -j 4711", "The phases of a job." },
            { "mpiacct timeline -j 4711 --csv", "The figures, for a plot." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, &step_view, NULL },
    .run = run,
};
