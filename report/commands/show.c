#include <math.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/show/document.h"
#include "report/show/screen.h"

static const struct column columns[] = {
    { "Kind", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF,
      "a fixed word for the sort of finding, such as straggler" },
    { "Title", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS,
      "the finding in a line" },
    { "Cost", COLUMN_SECONDS, COLUMN_DEFAULT, "estimated time lost, summed over ranks", "Cost" },
    { "CostPct", COLUMN_PERCENT, COLUMN_DEFAULT, "the same as a percentage of rank time", "Cost" },
    { "Evidence", COLUMN_TEXT, 0, "the figures behind it" },
    { "Advice", COLUMN_TEXT, 0, "what to try" },
    { 0 },
};

static const struct view view = { "show", NULL, columns, NULL };

static int print_table(struct call *call, const struct findings *findings)
{
    static const char *const names[] = { "Kind", "Title", "Cost", "CostPct", "Evidence", "Advice" };
    struct table *table;
    int status = table_open(call, &view, &table);

    if (status)
        return status;
    EACH (finding, *findings) {
        const struct value values[] = {
            text_value(finding->kind),
            text_value(finding->title),
            number_value(finding->cost),
            number_value(100 * finding->cost / call->overview.wall_time),
            text_value(finding->evidence),
            text_value(finding->advice),
        };
        table_add(table, &(struct row){ LENGTH(values), names, values });
    }
    return table_close(table);
}

/* Open MPI's mpirun returns, and so its script may end, while the other nodes still deliver. */
static int await_other_nodes(struct call *call)
{
    enum { PATIENCE_MS = 2500, NAP_US = 100000 };
    const struct overview *overview = &call->overview;
    const int64_t deadline = clock_ms() + PATIENCE_MS;
    int status = 0;

    while (!status && has_suffix(overview->id, ".batch") &&
           (overview->ranks < overview->expected_ranks || overview->has_changed) &&
           clock_ms() < deadline) {
        usleep(NAP_US);
        status = overview_load(call);
    }
    return status;
}

/* --json beside --document says nothing new, and is let pass. */
static bool has_table_options(struct call *call)
{
    json_object_del(call->options, "json");
    return !table_is_default(call);
}

struct content {
    struct findings findings;
    struct screen screen;
    json_t *document; /* NULL without --document */
};

static int collect(struct call *call, void *context)
{
    struct content *content = context;

    json_object_clear(content->document);
    *content = (struct content){ .document = content->document };
    const int status = findings_collect(call, &content->findings);
    if (status || call_option(call, "summary"))
        return status;
    if (content->document)
        return document_collect(call, &content->findings, content->document);
    return table_is_default(call) ? screen_collect(call, &content->screen) : 0;
}

static int print(struct call *call, const struct content *content)
{
    if (content->document)
        document_print_json(content->document);
    else if (call_option(call, "summary"))
        screen_print_summary(call, &content->findings);
    else if (table_is_default(call))
        return screen_print(call, &content->screen, &content->findings);
    else
        return print_table(call, &content->findings);
    return 0;
}

static int run(struct call *call)
{
    bool summary = call_option(call, "summary"), document = call_option(call, "document");

    if (summary && !table_is_default(call))
        return call_fail(call, STATUS_USAGE, "--summary takes no options for tables");
    if (document && (summary || has_table_options(call)))
        return call_fail(
            call, STATUS_USAGE,
            "--document is always the whole, in JSON; leave out the options for output");
    int status = call_find_jobs(call);
    if (!status && summary)
        status = await_other_nodes(call);
    if (status)
        return status;
    struct content content = { .document = document ? json_object() : NULL };
    if (!(status = overview_read_steadily(call, collect, &content)))
        status = print(call, &content);
    json_decref(content.document);
    return status;
}

const struct command command_show = {
    .name = "show",
    .summary = "one screen: totals, top communicators, findings",
    .question = ASKS_WHAT_RAN,
    .description = "Sums up a job on one screen, and says what cost it time and what to try. "
                   "Without -j or another filter, shows your last job.\n"
                   "With an option for tables, such as -o or --json, prints the findings as a "
                   "table. --document has everything.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "summary", 0, NULL, "only the few lines that --monitor=summary prints" },
            { "document", 0, NULL, "all of the screen, uncut, as one JSON object", OPTION_LATER },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct show -j last", "Why your last job was slow." },
            { "mpiacct show -j 4711 --document", "The same for a script." },
            { "mpiacct show -j 4711 --live", "Where the ranks of a job that hangs are." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};
