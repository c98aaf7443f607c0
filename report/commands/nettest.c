#include "report/cli/command.h"
#include "report/nettest/story.h"
#include "report/nettest/views.h"
#include "report/selection/filters.h"
#include "report/selection/jobs.h"
#include "report/switches/coverage.h"

static const struct view *choose_view(const struct call *call)
{
    static const struct {
        const char *name;
        const struct view *view;
    } choices[] = {
        { "test", &nettest_by_test }, { "run", &nettest_by_run },
        { "node", &nettest_by_node }, { "node-test", &nettest_by_node_test },
        { "pair", &nettest_by_pair }, { "congestor", &nettest_by_congestor },
        { "job", &nettest_by_job },   { "switch", &nettest_by_switch },
    };

    for (size_t i = 0; i < LENGTH(choices); i++)
        if (call_option_is(call, "by", choices[i].name))
            return choices[i].view;
    return call_option(call, "jobs") ? &nettest_by_test : &nettest_by_run;
}

/* Network tests are rare, so without -S this lists all of them, not just today's. */
static int find_history(struct call *call, struct rows *runs)
{
    json_t *select = json_object_get(call->parameters, "select");

    if (!call_option(call, "starttime")) {
        json_object_del(select, "start");
        if (!call_option(call, "endtime"))
            json_object_del(select, "end");
    }
    int status = call_find_source(call);
    if (status || (status = call_fetch(call, nettest_by_run.query, runs)))
        return status;
    if (runs->count == 0)
        notice("no network test %s; \"srun -N2 --monitor mpiacct-nettest\" runs one",
               filters_given(call) ? "matches" : "is recorded yet");
    return 0;
}

static int find_job(struct call *call, struct rows *runs)
{
    int status = call_find_jobs(call);

    if (status || (status = call_fetch(call, nettest_by_run.query, runs)) || runs->count > 0)
        return status;
    return call_fail(call, STATUS_NO_DATA,
                     "no network test is recorded for %s; \"mpiacct nettest\" lists those that are",
                     call->overview.label);
}

static bool has_switches(const struct rows *runs)
{
    EACH (each, *runs)
        if (row_text(each, "Switches"))
            return true;
    return false;
}

static int run(struct call *call)
{
    const struct view *view = choose_view(call);
    bool by_id = call_option(call, "jobs");
    struct rows runs = { 0 };
    int status = by_id ? find_job(call, &runs) : find_history(call, &runs);

    if (status)
        return status;
    if (view == &nettest_by_switch && runs.count && !has_switches(&runs))
        return call_fail(call, STATUS_NO_DATA,
                         "these tests have no switches recorded: " NO_SWITCHES_WHY);
    if (!by_id || view != &nettest_by_test || !table_is_default(call)) {
        /* The table adds JobID when overview.worlds is above 1. Here that means several runs. */
        call->overview.worlds = runs.count;
        return table_print(call, view);
    }
    call->overview.worlds = 1;
    EACH (each, runs) {
        if (each != runs.items)
            putchar('\n');
        if ((status = nettest_tell(call, each)))
            return status;
    }
    return 0;
}

const struct command command_nettest = {
    .name = "nettest",
    .summary = "results and history of network tests",
    .question = ASKS_NETWORK,
    .description =
        "With -j, shows what mpiacct-nettest, or an imported test, measured without and under "
        "load, with a verdict, slow nodes, and the jobs that sent the most between nodes at the "
        "time.\nWithout -j, lists every recorded run, however old, and flags those that are "
        "clearly worse than the same user's comparable runs before them.",
    .takes = TAKES_REPORT,
    .options =
        (const struct command_option[]){
            { "by", 0, "test|run|node|node-test|pair|congestor|job|switch",
              "what a row stands for; the default is test with -j, and run without" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct nettest -j last", "The test that has just ended." },
            { "mpiacct nettest -j 4711 --by=node", "Its nodes, the slowest first." },
            { "mpiacct nettest --by=test --csv -o Start,Test,Size,Avg",
              "Every result over time, for a plot." },
            { 0 },
        },
    .views = (const struct view *const[]){ &nettest_by_test, &nettest_by_run, &nettest_by_node,
                                           &nettest_by_node_test, &nettest_by_pair,
                                           &nettest_by_congestor, &nettest_by_job,
                                           &nettest_by_switch, NULL },
    .run = run,
};
