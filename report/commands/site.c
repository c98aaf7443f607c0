#include <stdio.h>
#include <string.h>

#include "report/cli/command.h"
#include "report/site/usage.h"
#include "report/switches/coverage.h"

#define MPI_PCT_COLUMN                                                                             \
    {                                                                                              \
        "MPIPct", COLUMN_PERCENT, COLUMN_DEFAULT | COLUMN_BRIEF,                                   \
            "the share of the measured ranks' time spent in MPI", "estimated"                      \
    }

/* clang-format off */
#define EFFICIENCY_COLUMNS                                                                         \
    { "ParallelEff", COLUMN_PERCENT, 0,                                                            \
      "as in the list, over the steps for which it is known", "estimated" },                       \
    { "LoadBalance", COLUMN_PERCENT, 0, "likewise", "estimated" },                                 \
    { "CommEff", COLUMN_PERCENT, 0, "likewise", "estimated" }

#define USAGE_VIEW(key, field, help)                                                               \
    &(const struct view){ "site --by " key, "site", (const struct column[]){                       \
        { field, COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS, help },              \
        { "Jobs", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SUMS,                       \
          "jobs recorded, with or without MPI" },                                                  \
        { "Steps", COLUMN_COUNT, COLUMN_SUMS, "their steps" },                                     \
        { "NodeHours", COLUMN_REAL, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SUMS,                   \
          "allocated nodes times elapsed hours" },                                                 \
        { "MeasuredPct", COLUMN_PERCENT, COLUMN_DEFAULT,                                           \
          "the share of NodeHours in steps with MPI data" },                                       \
        MPI_PCT_COLUMN,                                                                            \
        { "MPINodeHours", COLUMN_REAL, COLUMN_SUMS, "the node-hours spent in MPI", "estimated" },  \
        { "P2PBytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS, "point-to-point payload" },      \
        { "OffNodeBytes", COLUMN_BYTES, COLUMN_SUMS, "the part known to have left its node" },     \
        { "OffNodePct", COLUMN_PERCENT, COLUMN_DEFAULT, "its share, where that is known" },        \
        { "CollBytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS,                                 \
          "the data that ranks handed in to collectives" },                                        \
        { "RMABytes", COLUMN_BYTES, COLUMN_SUMS, "one-sided payload" },                            \
        { "RcachePeak", COLUMN_BYTES, COLUMN_SPARE, "the most that one UCX cache had registered" },\
        EFFICIENCY_COLUMNS,                                                                        \
        { 0 } }, "-NodeHours" }
/* clang-format on */

static const struct column library_columns[] = {
    { "Library", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the MPI library and its version" },
    { "Users", COLUMN_COUNT, COLUMN_DEFAULT, "users who ran it" },
    { "Runs", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS, "MPI programs started on it" },
    { "Ranks", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS, "their ranks" },
    { "RankHours", COLUMN_REAL, COLUMN_DEFAULT | COLUMN_SUMS, "their time, summed over ranks" },
    { "RankHoursPct", COLUMN_PERCENT, COLUMN_DEFAULT | COLUMN_SUMS, "its share of all libraries'" },
    { "Uncounted", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS,
      "those of the ranks that are known to have run uncounted, and are not in RankHours" },
    { 0 },
};

static const struct column call_columns[] = {
    { "Call", COLUMN_TEXT, COLUMN_DEFAULT, "the MPI function" },
    { "Class", COLUMN_TEXT, 0, "p2p, coll, rma, wait, comm, io or other" },
    { "Users", COLUMN_COUNT, COLUMN_DEFAULT, "users whose programs called it" },
    { "Calls", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS, "calls, summed over ranks" },
    { "SentBytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS, "the payload handed in to it" },
    { "Time", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_SUMS, "time in it, summed over ranks",
      "estimated" },
    { "TimePct", COLUMN_PERCENT, COLUMN_DEFAULT | COLUMN_SUMS, "its share of all time in MPI" },
    { 0 },
};

static const struct column switch_columns[] = {
    { "Switch", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "a switch that has an uplink" },
    { "Parent", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the one above it" },
    { "Cluster", COLUMN_TEXT, COLUMN_SPARE, "its cluster" },
    { "Users", COLUMN_COUNT, COLUMN_DEFAULT, "users who ran under it" },
    { "Runs", COLUMN_COUNT, COLUMN_DEFAULT, "their runs of several nodes" },
    { "Spanning", COLUMN_COUNT, COLUMN_DEFAULT, "those that also had nodes elsewhere" },
    { "Unmeasured", COLUMN_COUNT, 0, "those of them whose bytes are not known" },
    { "OutBytes", COLUMN_BYTES, COLUMN_DEFAULT, "what left through its uplink", "estimated" },
    { "InBytes", COLUMN_BYTES, COLUMN_DEFAULT, "what came in", "estimated" },
    { 0 },
};

static const struct column job_columns[] = {
    { "JobID", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF, "the job" },
    { "User", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its owner" },
    { "Account", COLUMN_TEXT, COLUMN_SPARE, "its account" },
    { "Partition", COLUMN_TEXT, 0, "its partition" },
    { "App", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the program; each has its own row" },
    { "Day", COLUMN_TEXT, COLUMN_SPARE, "the day on which the job ended" },
    { "NodeHours", COLUMN_REAL, COLUMN_DEFAULT, "the job's node-hours that went to the program" },
    MPI_PCT_COLUMN,
    { "MPINodeHours", COLUMN_REAL, COLUMN_DEFAULT | COLUMN_BRIEF,
      "the node-hours spent in MPI: the most that tuning could gain", "estimated" },
    { "OffNodePct", COLUMN_PERCENT, COLUMN_DEFAULT,
      "the share of point-to-point bytes sent to another node" },
    { "Data", COLUMN_TEXT, 0, "the job's, as in the list: complete or partial" },
    EFFICIENCY_COLUMNS,
    { 0 },
};

static const struct view *const views[] = {
    USAGE_VIEW("account", "Account", "the account"),
    USAGE_VIEW("user", "User", "the user"),
    USAGE_VIEW("app", "App", "the program; a job counts for each one that it ran"),
    USAGE_VIEW("partition", "Partition", "the partition"),
    USAGE_VIEW("cluster", "Cluster", "the cluster"),
    USAGE_VIEW("day", "Day", "the day on which the jobs ended"),
    USAGE_VIEW("month", "Month", "the month in which the jobs ended"),
    &(const struct view){ "site --by library", "site_libraries", library_columns, "-RankHours" },
    &(const struct view){ "site --by call", "site_calls", call_columns, "-Time" },
    &(const struct view){ "site --by job", "site_jobs", job_columns, "-MPINodeHours" },
    &(const struct view){ "site --by switch", "site_switches", switch_columns, "-OutBytes" },
    NULL,
};

enum { DEFAULT_JOBS = 20 };

struct output {
    struct table *table;
    const char *key_field;
    const char **names;
    struct arena *arena;
};

/* One query serves many keys, so its first column takes its name from the view. */
static int add_row(void *context, const struct row *row)
{
    struct output *output = context;

    if (!output->names) {
        output->names = arena_alloc(output->arena, row->count, sizeof *output->names);
        for (size_t i = 0; i < row->count; i++)
            output->names[i] =
                i ? arena_printf(output->arena, "%s", row->names[i]) : output->key_field;
    }
    return table_add(output->table, &(struct row){ row->count, output->names, row->values });
}

/* Passes --top to the query as a LIMIT, so that it need not read a year's jobs. */
static int limit_jobs(struct call *call)
{
    const char *top = call_option(call, "top");
    int64_t limit = DEFAULT_JOBS;

    if (top ? strcasecmp(top, "all") == 0 : !table_is_for_people(call))
        return 0;
    int status = call_option_number(call, "top", 1, INT64_MAX, &limit);
    json_object_set_new(call->parameters, "limit", json_integer(limit));
    return status;
}

static int say_scope(struct call *call, const struct table *table)
{
    struct rows source = { 0 };
    int status = call_fetch(call, "source", &source);

    if (status == 0 && source.count && row_number(source.items, "sees_all") == 0)
        notice("this covers your own jobs only, since the site keeps the others private");
    if (status == 0 && table_row_count(table) == 0 && table_is_for_people(call))
        notice("nothing has been recorded that matches");
    return status;
}

static int run(struct call *call)
{
    const char *key = call_option(call, "by") ? call_option(call, "by") : "account";
    const struct view *const *chosen = views;

    while (strcmp(strrchr((*chosen)->title, ' ') + 1, key) != 0)
        chosen++;
    struct view view = **chosen;
    bool by_time = strcmp(key, "day") == 0 || strcmp(key, "month") == 0;
    if (by_time && !call_option(call, "top"))
        view.top_by = NULL;
    if ((view.columns == library_columns || view.columns == call_columns ||
         view.columns == switch_columns) &&
        (call_option(call, "accounts") || call_option(call, "partition")))
        return call_fail(call, STATUS_USAGE,
                         "--by %s is kept by user and cluster, so it takes no -A or -r", key);

    struct output output = { .key_field = view.columns->name, .arena = &call->arena };
    int status = table_open(call, &view, &output.table);
    if (status || (status = site_prepare(call, key)) ||
        (view.columns == job_columns && (status = limit_jobs(call))) ||
        (status = call_query(call, view.query, add_row, &output)) ||
        (status = table_close(output.table)))
        return status;
    if (view.columns == switch_columns && table_row_count(output.table) == 0)
        notice("no run of several nodes has switches recorded: " NO_SWITCHES_WHY);
    return say_scope(call, output.table);
}

const struct command command_site = {
    .name = "site",
    .summary = "usage of the whole site, by account, user, program or time",
    .question = ASKS_SITE,
    .description =
        "Sums every job that you may see, over all time unless you give a window. A job counts "
        "on the day on which it ended, and stays in the sums after retention has deleted it.\n"
        "--by library and --by call show which MPI libraries and functions are in use. --by job "
        "lists the jobs with the most to gain, those with the most node-hours in MPI: 20 in a "
        "table, and all in a format for scripts. --by switch shows the load on each uplink.",
    .takes = TAKES_SOURCE | TAKES_FORMATS,
    .options =
        (const struct command_option[]){
            { "by", 0, "account|user|app|partition|cluster|day|month|library|call|job|switch",
              "what a row stands for; account by default" },
            { "starttime", 'S', "TIME", "from this day on: 2025-03-01, now-30days" },
            { "endtime", 'E', "TIME", "up to this time; a date alone leaves that day out" },
            { "user", 'u', "LIST", "only these users' jobs, by name or number" },
            { "allusers", 'a', NULL,
              "every user's jobs, as far as you may see them (the default)" },
            { "accounts", 'A', "LIST", "only jobs of these accounts" },
            { "partition", 'r', "LIST", "only jobs in these partitions" },
            { "clusters", 'M', "LIST", "only jobs of these clusters" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct site --by app -S 2025-01-01 -E 2026-01-01 --top 10",
              "The ten programs with the most node-hours in 2025." },
            { "mpiacct site --by app -o App,NodeHours,ParallelEff,LoadBalance,CommEff",
              "How well each program uses its allocation." },
            { "mpiacct site --by job -S now-7days", "Last week's jobs with the most to gain." },
            { "mpiacct site --by month -A physics --csv", "One account, for a spreadsheet." },
            { 0 },
        },
    .views = views,
    .run = run,
};
