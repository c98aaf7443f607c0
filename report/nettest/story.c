#include "report/nettest/story.h"

#include <math.h>
#include <string.h>

#include "report/nettest/views.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { JOBS_SHOWN = 5 };

#define LOAD_FIELDS "LoadedAvg,LoadedP99,ImpactAvg,ImpactP99"

static const char *add_fact(struct call *call, const char *text, const char *before,
                            const char *fact)
{
    return fact ? arena_printf(&call->arena, "%s%s%s", text, before, fact) : text;
}

static const char *whole(struct call *call, const struct row *run, const char *name,
                         const char *noun)
{
    const struct value *value = row_value(run, name);

    if (value->type != VALUE_INTEGER)
        return NULL;
    return arena_printf(&call->arena, "%lld%s%s", (long long)value->integer, noun,
                        *noun && value->integer != 1 ? "s" : "");
}

static void print_facts(struct call *call, const struct row *run)
{
    const char *text = arena_printf(&call->arena, "Step %s, %s: %s %s", row_text(run, "JobID"),
                                    format_moment(row_number(run, "Start")).text,
                                    row_text(run, "Tool"), row_text(run, "Mode"));

    text = add_fact(call, text, " on ", row_text(run, "NodeList"));
    text = add_fact(call, text, ", ", whole(call, run, "NNodes", " node"));
    text = add_fact(call, text, ", ", whole(call, run, "Canaries", " canary node"));
    text = add_fact(call, text, ", ", whole(call, run, "Ranks", " rank"));
    text = add_fact(call, text, ", ", whole(call, run, "Threads", " thread"));
    text = add_fact(call, text, ", seed ", whole(call, run, "Seed", ""));
    text = add_fact(call, text, ", ", row_text(run, "MPI"));
    text = add_fact(call, text, ", UCX ", row_text(run, "UCX"));
    text_wrap(stdout, "", add_fact(call, text, ", ", row_text(run, "Settings")));
    putchar('\n');
}

static bool any_has(const struct rows *results, const char *name)
{
    EACH (result, *results)
        if (row_value(result, name)->type != VALUE_NULL)
            return true;
    return false;
}

static int print_figures(struct call *call, const struct rows *results)
{
    const char *shown = "Min,Median,P999,Max";

    /* Under load, the screen has no room for Size. */
    if (any_has(results, "LoadedAvg") || any_has(results, "ImpactAvg"))
        return table_print(call, view_with_defaults(call, &nettest_by_test, "", "Size"));
    if (any_has(results, "Regions"))
        shown = "MsgRate,Regions,Misses,Evictions";
    else if (any_has(results, "MsgRate"))
        shown = "Median,MsgRate";
    else if (!any_has(results, "Min"))
        shown = "";
    return table_print(call, view_with_defaults(call, &nettest_by_test, shown, LOAD_FIELDS));
}

static const char *against(struct call *call, const struct row *result, const char *figure,
                           const char *baseline)
{
    if (isnan(row_number(result, baseline)))
        return NULL;
    return arena_printf(&call->arena, "%s %s against %s",
                        format_real(row_number(result, figure)).text, row_text(result, "Units"),
                        format_real(row_number(result, baseline)).text);
}

static const char *remark_on(struct call *call, const struct row *result)
{
    const char *test = row_text(result, "Test"), *skipped = row_text(result, "Skipped");
    double factor = row_number(result, "Regression"), runs = row_number(result, "BaselineRuns");

    if (skipped)
        return arena_printf(&call->arena, "Skipped %s: %s.", test, skipped);
    if (isnan(factor))
        return NULL;

    const char *text = arena_printf(
        &call->arena, "Regressed: %s (%s) is %s times worse than in %.0f comparable run%s before",
        test, format_size(row_number(result, "Size")).text, format_real(factor).text, runs,
        runs == 1 ? "" : "s");
    text = add_fact(call, text, ": ", against(call, result, "Avg", "Baseline"));
    text = add_fact(call, text, ", and under load ",
                    against(call, result, "LoadedAvg", "LoadedBaseline"));
    return add_fact(call, text, "", ".");
}

static int print_words(struct call *call, const struct row *run, const struct rows *results)
{
    const char *text = add_fact(call, "", "\n", row_text(run, "Verdict"));
    struct rows congestors = { 0 };
    int status = call_fetch(call, nettest_by_congestor.query, &congestors);

    EACH (result, *results)
        text = add_fact(call, text, "\n", remark_on(call, result));
    EACH (congestor, congestors)
        if (row_text(congestor, "Skipped"))
            text = arena_printf(&call->arena, "%s\nSkipped the congestor %s: %s.", text,
                                row_text(congestor, "Congestor"), row_text(congestor, "Skipped"));
    if (*text) {
        putchar('\n');
        text_wrap(stdout, "", text + 1);
    }
    return status;
}

static int print_other_jobs(struct call *call)
{
    struct rows jobs = { 0 };
    struct table *table;
    int status = call_fetch(call, nettest_by_job.query, &jobs);

    if (status)
        return status;
    if (jobs.count == 0) {
        puts("No recorded job that you may see sent between nodes at the time.");
        return 0;
    }
    puts("\nOf the recorded jobs that you may see, these sent the most between nodes then:");
    if ((status = table_open_top(call, &nettest_by_job, JOBS_SHOWN, &table)))
        return status;
    EACH (job, jobs)
        table_add(table, job);
    return table_close(table);
}

int nettest_tell(struct call *call, const struct row *run)
{
    struct rows results = { 0 };

    json_object_set_new(call->parameters, "run", json_integer(row_value(run, "run_id")->integer));
    int status = call_fetch(call, nettest_by_test.query, &results);
    if (status)
        return status;
    print_facts(call, run);
    if ((status = print_figures(call, &results)) || (status = print_words(call, run, &results)))
        return status;
    /* An import does not say when it ran. */
    return isnan(row_number(run, "Elapsed")) ? 0 : print_other_jobs(call);
}
