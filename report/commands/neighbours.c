#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/switches/coverage.h"

#define MAIN (COLUMN_DEFAULT | COLUMN_BRIEF)

static const struct column columns[] = {
    { "JobID", COLUMN_TEXT, MAIN, "the selected step" },
    { "OtherJobID", COLUMN_TEXT, MAIN, "a step beside it; \"others\" sums those that are private" },
    { "User", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its user" },
    { "Account", COLUMN_TEXT, 0, "its account" },
    { "App", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its program" },
    { "NNodes", COLUMN_INTEGER, COLUMN_SPARE, "its number of nodes" },
    { "Switch", COLUMN_TEXT, MAIN | COLUMN_SHRINKS, "whose uplink both used" },
    { "Overlap", COLUMN_SECONDS, COLUMN_DEFAULT, "how long both ran" },
    { "BytesDuring", COLUMN_BYTES, MAIN, "its bytes through that uplink then, both ways",
      "estimated" },
    { 0 },
};

static const struct view view = { "neighbours", "neighbours/steps", columns, "-BytesDuring" };

static int explain(struct call *call, const struct switch_coverage *coverage, size_t rows)
{
    const char *label = call->overview.label;
    struct rows source = { 0 };

    if (coverage->has_one_leaf) {
        notice("%s ran under one switch, and used no uplink", label);
        return 0;
    }
    if (!coverage->has_uplinks) {
        notice("no run of %s is recorded whole with nodes under several switches", label);
        return 0;
    }
    const int status = call_fetch(call, "source", &source);
    if (source.count && row_number(source.items, "sees_all") == 0)
        notice("this names your own jobs only, since the site keeps the others private");
    else if (!status && rows == 0)
        notice("no monitored step that has ended used the uplinks of %s at the time", label);
    return status;
}

static int run(struct call *call)
{
    struct switch_coverage coverage;
    struct table *table;
    int status = call_find_jobs(call);

    if (status || (status = switches_need(call, call->overview.label, &coverage)) ||
        (status = table_open(call, &view, &table)) || (status = table_fill(call, table)))
        return status;
    return explain(call, &coverage, table_row_count(table));
}

const struct command command_neighbours = {
    .name = "neighbours",
    .summary = "the jobs that used the same uplinks at the same time",
    .question = ASKS_NETWORK,
    .description =
        "Lists the monitored steps that ran beside a job with nodes on both sides of one "
        "of its switches' uplinks, and what they sent through it. A step appears once it "
        "has ended. Without -j or another filter, shows your last job.",
    .takes = TAKES_REPORT,
    .examples =
        (const struct example[]){
            { "mpiacct neighbours -j 4711", "Who shared its uplinks." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};
