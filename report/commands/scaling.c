#include <string.h>

#include "report/cli/command.h"
#include "report/page/parts.h"
#include "report/scaling/study.h"
#include "report/selection/filters.h"
#include "report/text/text.h"

enum { DEFAULT_THRESHOLD = 70, BOTH = COLUMN_DEFAULT | COLUMN_BRIEF };

static const struct column columns[] = {
    { "JobID", COLUMN_TEXT, BOTH, "the job, or the step where a job has several runs" },
    { "Ranks", COLUMN_INTEGER, BOTH, "the run's ranks" },
    { "NNodes", COLUMN_INTEGER, BOTH, "the nodes that held them" },
    { "Elapsed", COLUMN_ELAPSED, COLUMN_DEFAULT, "how long that job or step ran" },
    { "RunTime", COLUMN_SECONDS, COLUMN_DEFAULT,
      "the longest rank's time from MPI_Init to MPI_Finalize, less pauses" },
    { "Speedup", COLUMN_REAL, BOTH,
      "the smallest run's RunTime over this one's; with --weak, times Ideal" },
    { "Efficiency", COLUMN_PERCENT, BOTH, "Speedup as a percentage of Ideal" },
    { "LoadBalance", COLUMN_PERCENT, COLUMN_DEFAULT, "as in the list", "estimated" },
    { "CommEff", COLUMN_PERCENT, COLUMN_DEFAULT, "as in the list", "estimated" },
    { "ParallelEff", COLUMN_PERCENT, 0, "LoadBalance times CommEff", "estimated" },
    { "Ideal", COLUMN_REAL, 0,
      "its ranks over the smallest run's; its nodes, if all runs have as many ranks" },
    { "Holds", COLUMN_TEXT, 0, "yes if no run up to this size is under the threshold, or no" },
    { "NodeHours", COLUMN_REAL, 0, "NNodes times RunTime" },
    { "App", COLUMN_TEXT, 0, "the program" },
    { 0 },
};

static const struct view view = { "scaling", NULL, columns, NULL };

/* One id at a time, so that a mistyped one is not passed over. Commas within [] part no ids. */
static int load_ids(struct call *call, const char *list, struct study *study)
{
    char *whole[] = { arena_printf(&call->arena, "%s", list), NULL };
    int status = 0;

    for (char **id = strchr(list, '[') ? whole : text_split(&call->arena, list); *id && !status;
         id++)
        if (!(status = filters_select_jobs(call, *id)))
            status = study_load(call, study);
    return status;
}

static int load(struct call *call, struct study *study)
{
    const char *ids = call_option(call, "jobs");

    if (!call->operand_count && !filters_given(call))
        return call_fail(call, STATUS_USAGE,
                         "scaling takes the jobs or steps to compare, as in \"mpiacct scaling 4711 "
                         "4712 4713\"");
    if (!call->operand_count && !ids)
        return study_load(call, study);
    int status = ids ? load_ids(call, arena_printf(&call->arena, "%s", ids), study) : 0;
    for (char **operand = call->operands; *operand && !status; operand++)
        status = load_ids(call, *operand, study);
    return status;
}

static void notice_doubts(const struct study *study)
{
    const char *program = row_text(study->base->row, "App");

    EACH (run, study->runs) {
        const char *id = row_text(run->row, "JobID"), *app = row_text(run->row, "App");
        if (isnan(run->seconds))
            notice("%s has no speedup: not all of its ranks are known to have finished", id);
        if (program && app && strcmp(app, program) != 0)
            notice("%s ran %s, and the smallest run %s", id, app, program);
    }
    if (study->by_elapsed)
        notice("a run's RunTime is unknown, so all go by the elapsed time of their steps");
}

static int run(struct call *call)
{
    struct study study = { .weak = call_option(call, "weak") };
    int64_t threshold = DEFAULT_THRESHOLD;
    struct table *table;
    int status = call_option_number(call, "threshold", 1, 100, &threshold);

    if (study.weak && call_option(call, "strong"))
        return call_fail(call, STATUS_USAGE, "choose one of --strong and --weak");
    if (status || (status = table_open(call, &view, &table)) || (status = load(call, &study)))
        return status;
    study.threshold = (double)threshold;
    study_judge(&study);
    if (!study.base)
        return call_fail(call, STATUS_NO_DATA,
                         "none of these runs was timed to its end; \"mpiacct show\" says why");
    notice_doubts(&study);
    if (call_option(call, "output") && (status = page_write_scaling(call, &study, &view)))
        return status;
    study_rows(&study, table_add, table);
    status = table_close(table);
    if (!status && table_is_for_people(call) && !call_option(call, "noheader")) {
        putchar('\n');
        text_wrap(stdout, "", study_verdict(&call->arena, &study));
    }
    return status;
}

const struct command command_scaling = {
    .name = "scaling",
    .summary = "speedup and efficiency of runs at several sizes",
    .question = ASKS_COMPARISON,
    .operands = "ID...",
    .description = "Measures each run against the smallest, and says up to how many nodes the "
                   "efficiency holds. A run is one launch of MPI, so one job may hold a whole "
                   "study; of a job with several programs, the costliest counts. Filters such as "
                   "--name can choose the jobs in place of ids.",
    .takes = TAKES_REPORT,
    .options =
        (const struct command_option[]){
            { "strong", 0, NULL, "all runs solve the same problem (the default)" },
            { "weak", 0, NULL, "the problem grows with the number of ranks" },
            { "threshold", 0, "PERCENT", "the efficiency that counts as holding; 70 by default" },
            { "output", 0, "FILE", "also write a page with the plots here" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct scaling 4711 --output scaling.html",
              "The steps of one job, as a table and a page for a proposal." },
            { "mpiacct scaling --weak 4711.0 4711.1 --csv", "Weak scaling, for a spreadsheet." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};
