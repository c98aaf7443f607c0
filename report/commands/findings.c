#include <string.h>

#include "report/cli/command.h"
#include "report/losses/losses.h"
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

static struct value count_value(size_t count)
{
    return (struct value){ .type = VALUE_INTEGER, .integer = (int64_t)count };
}

static void add_jobs(struct table *table, const struct losses *losses)
{
    static const char *const names[] = {
        "JobID",   "User", "Kind", "Title", "Cost",     "LostNodeHours", "CostPct",
        "Account", "Runs", "Step", "App",   "Evidence", "Advice",
    };

    EACH (item, losses->list) {
        const struct loss *loss = *item;
        const struct value values[] = {
            text_value(loss->job->id),
            text_value(loss->job->user),
            text_value(loss->worst.kind),
            text_value(loss->worst.title),
            number_value(loss->cost),
            number_value(loss->node_hours),
            number_value(100 * loss->cost / loss->job->rank_time),
            text_value(loss->job->account),
            count_value(loss->runs),
            text_value(loss->step),
            text_value(loss->app),
            text_value(loss->worst.evidence),
            text_value(loss->worst.advice),
        };
        if (table_add(table, &(struct row){ LENGTH(values), names, values }))
            return;
    }
}

struct kind_sum {
    const struct loss *worst;
    size_t jobs;
    json_t *users; /* a set */
    double cost, node_hours;
};

static int by_node_hours(const void *left_item, const void *right_item)
{
    const struct kind_sum *left = left_item, *right = right_item;
    const int order = losses_compare(left->node_hours, right->node_hours);

    return order ? order : strcmp(left->worst->worst.kind, right->worst->worst.kind);
}

static void add_kind(struct table *table, const struct kind_sum *sum, double all_node_hours)
{
    static const char *const names[] = {
        "Kind", "Jobs", "Users", "Cost", "LostNodeHours", "LostPct", "JobID", "User", "Title",
    };
    const struct loss *loss = sum->worst;
    const struct value values[] = {
        text_value(loss->worst.kind),
        count_value(sum->jobs),
        count_value(json_object_size(sum->users)),
        number_value(sum->cost),
        number_value(sum->node_hours),
        number_value(100 * sum->node_hours / all_node_hours),
        text_value(loss->job->id),
        text_value(loss->job->user),
        text_value(loss->worst.title),
    };

    table_add(table, &(struct row){ LENGTH(values), names, values });
}

static void add_kinds(struct arena *arena, struct table *table, const struct losses *losses)
{
    LIST(struct kind_sum) sums = { 0 };
    double all_node_hours = 0;

    EACH (item, losses->list) {
        const struct loss *loss = *item;
        struct kind_sum *sum = NULL;
        EACH (other, sums)
            if (strcmp(other->worst->worst.kind, loss->worst.kind) == 0)
                sum = other;
        if (!sum) {
            sum = LIST_ADD(arena, &sums);
            *sum = (struct kind_sum){ loss, 0, json_object(), NAN, NAN };
        }
        sum->jobs++;
        json_object_set_new_nocheck(sum->users, loss->job->user, json_true());
        sum->cost = losses_add(sum->cost, loss->cost);
        sum->node_hours = losses_add(sum->node_hours, loss->node_hours);
        all_node_hours = losses_add(all_node_hours, loss->node_hours);
    }
    LIST_SORT(&sums, by_node_hours);
    EACH (sum, sums) {
        add_kind(table, sum, all_node_hours);
        json_decref(sum->users);
    }
}

/* An empty table must not read as a clean bill of health. */
static void notice_gaps(struct call *call, const struct losses *losses)
{
    if (!losses->jobs) {
        call_no_jobs(call);
        notice("%s", call->err.text);
    } else if (!losses->list.count) {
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
        add_kinds(&call->arena, table, &losses);
    else
        add_jobs(table, &losses);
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
