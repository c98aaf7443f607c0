#include "report/show/caveats.h"

#include <string.h>

#include "report/selection/jobs.h"
#include "report/text/text.h"

enum { MOST_STEPS_NAMED = 3 };

static void add(struct call *call, struct caveats *caveats, const char *label, const char *opening,
                const char *text)
{
    const char *inert = text_inert(&call->arena, text);

    *LIST_ADD(&call->arena, caveats) =
        (struct caveat){ label, inert, arena_printf(&call->arena, "%s: %s.", opening, inert) };
}

/* The Reason of data that is complete, such as a pause; among several jobs, the first one's. */
static const char *remark(struct call *call)
{
    const struct rows *jobs = &call->overview.jobs;
    const struct row *first = NULL;
    size_t count = 0;

    EACH (job, *jobs)
        if (row_text(job, "Reason") && count++ == 0)
            first = job;
    if (!first || jobs->count == 1)
        return first ? row_text(first, "Reason") : NULL;
    const char *text = arena_printf(&call->arena, "job %s: %s", row_text(first, "JobID"),
                                    row_text(first, "Reason"));
    if (count == 1)
        return text;
    return arena_printf(&call->arena, "%s (the list has the Reason of %zu more)", text, count - 1);
}

const char *caveats_coverage(struct call *call)
{
    struct arena *arena = &call->arena;
    const struct overview *overview = &call->overview;
    const char *text =
        arena_printf(arena, "%.0f/%.0f ranks", overview->ranks, overview->expected_ranks);
    const char *reason = overview->partial ? overview->reason : remark(call);

    if (overview->ranks_elsewhere > 0)
        text =
            arena_printf(arena, "%s (%.0f more in other steps)", text, overview->ranks_elsewhere);
    if (overview->live)
        return arena_printf(arena, "%s, so far", text);
    if (!reason)
        return arena_printf(arena, "%s, %s", text, overview->partial ? "partial" : "complete");
    return arena_printf(arena, "%s, %s %s", text, overview->partial ? "partial:" : "complete;",
                        text_inert(arena, reason));
}

static void add_coverage(struct call *call, struct caveats *caveats)
{
    const struct overview *overview = &call->overview;

    if (isnan(overview->ranks))
        add(call, caveats, "No MPI data", "There is no MPI data", overview->reason);
    else if (overview->live)
        add(call, caveats, "Coverage", "A snapshot of a running job", caveats_coverage(call));
    else if (overview->partial || overview->ranks_elsewhere > 0 || remark(call))
        add(call, caveats, "Coverage", "Coverage", caveats_coverage(call));
    caveats->about_coverage = caveats->count > 0;
}

/* A script that goes on after a failed srun leaves its job COMPLETED. */
static int add_failed_steps(struct call *call, struct caveats *caveats)
{
    struct arena *arena = &call->arena;
    const struct rows *steps;
    const char *text = NULL;
    size_t failed = 0;

    if (!(call->overview.failed_steps > 0) || call->overview.is_step)
        return 0;
    const int status = overview_steps(call, &steps);
    EACH (step, *steps) {
        if (!overview_has_failed(step) || ++failed > MOST_STEPS_NAMED)
            continue;
        text = arena_printf(arena, "%s%s%s %s (%s)", text ? text : "", text ? ", " : "",
                            row_text(step, "JobID"), row_text(step, "State"),
                            row_text(step, "ExitCode"));
    }
    if (failed > MOST_STEPS_NAMED)
        text = arena_printf(arena, "%s and %zu more", text, failed - MOST_STEPS_NAMED);
    const bool heading_says_it =
        steps->count == 1 && call->overview.subject && overview_has_failed(call->overview.subject);
    if (text && !heading_says_it)
        add(call, caveats, "Failed steps", "Not every step completed", text);
    return status;
}

int caveats_collect(struct call *call, struct caveats *caveats)
{
    const char *hint = call_live_hint(call);

    add_coverage(call, caveats);
    if (hint)
        add(call, caveats, "Running", "Not yet whole", hint);
    if (call->overview.detail_dropped)
        add(call, caveats, "Detail", "Detail is missing",
            "peers, ranks and the timeline were dropped to save space, in whole or in part; "
            "totals are whole");
    return add_failed_steps(call, caveats);
}
