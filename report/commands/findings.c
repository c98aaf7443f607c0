#include "report/cli/command.h"
#include "report/losses/summary.h"
#include "report/selection/jobs.h"

enum { BOTH = COLUMN_DEFAULT | COLUMN_BRIEF };

static const struct column job_columns[] = {
    { "JobID", COLUMN_TEXT, BOTH, "the job, which has a row for each kind that was found" },
    { "User", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its owner" },
    { "Kind", COLUMN_TEXT, BOTH, "a fixed word for the sort of finding, such as imbalance" },
    { "Title", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the costliest such finding" },
    { "Cost", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_SUMS,
      "estimated time lost, summed over ranks and runs", "Cost" },
    { "LostNodeHours", COLUMN_REAL, BOTH | COLUMN_SUMS,
      "the same in hours of nodes: each rank counts for its share of one", "Cost" },
    { "CostPct", COLUMN_PERCENT, 0, "Cost as a percentage of the job's rank time", "Cost" },
    { "Account", COLUMN_TEXT, 0, "the account that the job was charged to" },
    { "Runs", COLUMN_COUNT, COLUMN_SUMS, "how many of the job's runs have this kind" },
    { "Step", COLUMN_TEXT, 0, "where the costliest was found" },
    { "App", COLUMN_TEXT, 0, "that step's program" },
    { "Evidence", COLUMN_TEXT, 0, "the figures behind it" },
    { "Advice", COLUMN_TEXT, 0, "what to try" },
    { 0 },
};

static const struct column kind_columns[] = {
    { "Kind", COLUMN_TEXT, BOTH, "the sort of finding" },
    { "Jobs", COLUMN_COUNT, BOTH, "the jobs that have it" },
    { "Users", COLUMN_COUNT, COLUMN_DEFAULT, "their owners" },
    { "Cost", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_SUMS,
      "estimated time lost, summed over ranks and jobs", "Cost" },
    { "LostNodeHours", COLUMN_REAL, BOTH | COLUMN_SUMS, "the same in hours of nodes", "Cost" },
    { "LostPct", COLUMN_PERCENT, COLUMN_DEFAULT | COLUMN_SUMS,
      "those as a percentage of all kinds' together" },
    { "JobID", COLUMN_TEXT, COLUMN_DEFAULT, "the job that loses the most to it" },
    { "User", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "that job's owner" },
    { "Title", COLUMN_TEXT, 0, "that job's finding" },
    { 0 },
};

static const struct view job_view = { "findings", NULL, job_columns, "-LostNodeHours" };
static const struct view kind_view = { "findings --by=kind", NULL, kind_columns, "-LostNodeHours" };

/* An empty table must not read as a clean bill of health. */
static void notice_gaps(struct call *call, const struct losses *losses)
{
    if (!losses->jobs) {
        call_no_jobs(call);
        notice("%s", call->err.text);
    } else if (!losses->list.count && !losses->changed_jobs) {
        notice("no findings in %zu job%s with %zu MPI run%s", losses->jobs,
               losses->jobs == 1 ? "" : "s", losses->worlds, losses->worlds == 1 ? "" : "s");
    }
    if (losses->unjudged_worlds)
        notice("the time of %zu of %zu MPI runs was not judged; \"mpiacct show\" says why",
               losses->unjudged_worlds, losses->worlds);
}

static int run(struct call *call)
{
    const bool by_kind = call_option_is(call, "by", "kind");
    struct losses losses = { 0 };
    struct table *table;
    int status = table_open(call, by_kind ? &kind_view : &job_view, &table);

    if (status || (status = call_find_source(call)) || (status = losses_find(call, &losses)))
        return status;
    if (!losses.jobs && call_option(call, "jobs"))
        return call_no_jobs(call);
    if (by_kind)
        losses_by_kind(&call->arena, &losses, table_add, table);
    else
        losses_by_job(&losses, table_add, table);
    status = table_close(table);
    if (table_is_for_people(call) && !call_option(call, "noheader"))
        notice_gaps(call, &losses);
    return status;
}

const struct command command_findings = {
    .name = "findings",
    .summary = "the jobs that lose the most, and to what",
    .question = ASKS_WHAT_RAN,
    .description =
        "Lists the findings of any number of jobs, the most lost node-hours first. As in "
        "the list, these are by default your own jobs since midnight. \"mpiacct show\" "
        "adds the lines of the program.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "by", 0, "job|kind", "a row for each job and kind (the default), or for each kind" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct findings -a -S now-7days", "Whom to help first." },
            { "mpiacct findings -a -S now-7days --by=kind",
              "What the whole machine loses its hours to." },
            { 0 },
        },
    .views = (const struct view *const[]){ &job_view, &kind_view, NULL },
    .run = run,
};
