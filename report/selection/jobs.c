#include "report/selection/jobs.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "report/live/live.h"
#include "report/selection/filters.h"

static const char *place_of_jobs(const struct call *call)
{
    return call->source.path ? call->source.path : call->source.server.address;
}

int call_no_jobs(struct call *call)
{
    const char *ids = call_option(call, "jobs"), *window = filters_window_text(call);
    const char *place = place_of_jobs(call);
    const json_t *select = json_object_get(call->parameters, "select");

    if (json_object_get(select, "last") && json_object_size(select) == 1)
        return call_fail(call, STATUS_NO_DATA,
                         "%s has no job of yours yet; record one with \"srun --monitor\" or "
                         "\"mpiacct run\"",
                         place);
    if (ids && json_object_size(select) == 1)
        return call_fail(call, STATUS_NO_DATA,
                         "job %.64s is not recorded in %s%s; a step appears once it has ended, if "
                         "it ran with --monitor (--live looks at a running one)",
                         ids, place, call->source.path ? "" : ", or is not yours to see");
    return call_fail(call, STATUS_NO_DATA, "no recorded job matches%s%s; %s", window ? " " : "",
                     window ? window : "",
                     window ? "-S and -E widen the window, as in -S now-7days -E now"
                            : "try fewer filters");
}

static int take_snapshot(struct call *call)
{
    const char *id = call_option(call, "jobs");
    const json_t *select = json_object_get(call->parameters, "select");
    const json_t *jobs = json_object_get(select, "jobs");

    if (json_array_size(jobs) != 1 || json_object_get(json_array_get(jobs, 0), "local"))
        return call_fail(call, STATUS_USAGE,
                         "--live needs -j with the id of one running Slurm job; squeue lists them");
    source_close(&call->source);
    call->source =
        (struct source){ .path = "the snapshot", .store = live_snapshot(id, &call->err) };
    call->overview.live = true;
    return call->source.store ? 0 : STATUS_NO_DATA;
}

int call_find_source(struct call *call)
{
    const int status =
        call_option(call, "live") ? take_snapshot(call) : source_follow_selection(call);

    if (!status && call_option(call, "verbose")) {
        const char *window = filters_window_text(call);
        notice("looking for jobs %s, in %s", window ? window : "of any time", place_of_jobs(call));
    }
    return status;
}

static int find_jobs(struct call *call, int (*load_overview)(struct call *))
{
    int status = filters_given(call) ? 0 : filters_select_jobs(call, "last");

    if (status || (status = call_find_source(call)) || (status = load_overview(call)))
        return status;
    return call->overview.jobs.count ? 0 : call_no_jobs(call);
}

int call_find_jobs(struct call *call)
{
    call_set_flag(call, "efficiencies", true);
    return find_jobs(call, overview_load);
}

const char *live_hint_for(struct call *call, const struct row *job)
{
    const char *state = row_text(job, "State");

    if (call_option(call, "live") || !state || strcmp(state, "RUNNING") != 0 ||
        !row_text(job, "User") || (geteuid() != 0 && row_number(job, "UID") != geteuid()))
        return NULL;
    return arena_printf(&call->arena,
                        "job %s is running, and its steps appear as they end; to see it now, add "
                        "--live: mpiacct show -j %s --live",
                        row_text(job, "JobID"), row_text(job, "JobID"));
}

const char *call_live_hint(struct call *call)
{
    EACH (job, call->overview.jobs) {
        const char *hint = live_hint_for(call, job);
        if (hint)
            return hint;
    }
    return NULL;
}

static void notice_running(struct call *call)
{
    const char *hint = call_live_hint(call);

    if (hint)
        notice("%s", hint);
}

void call_notice_partial(struct call *call)
{
    const struct overview *overview = &call->overview;

    if (overview->partial && !overview->live)
        notice("the data of %s is partial (coverage %.0f/%.0f): %s", overview->label,
               overview->ranks, overview->expected_ranks, overview->reason);
    if (overview->ranks_elsewhere > 0)
        notice("%.0f more ranks of the same MPI world ran outside %s; name the whole job for all",
               overview->ranks_elsewhere, overview->label);
    notice_running(call);
}

int call_need_mpi(struct call *call)
{
    const struct overview *overview = &call->overview;
    const int status = find_jobs(call, overview_load_totals);

    if (status)
        return status;
    if (isnan(overview->ranks)) {
        notice_running(call);
        return call_fail(call, STATUS_NO_DATA, "%s %s no MPI data: %s", overview->label,
                         overview->jobs.count == 1 ? "has" : "have", overview->reason);
    }
    if (!overview_has_calls(overview))
        notice("no MPI calls were counted for %s; --monitor without a list counts them",
               overview->label);
    call_notice_partial(call);
    return 0;
}

int call_need_detail(struct call *call)
{
    int status = call_need_mpi(call);

    if (!status && call->overview.detail_dropped)
        notice("detail of %s was dropped to save space, so rows are missing here; show, comms, ops "
               "and sizes are not affected",
               call->overview.label);
    return status;
}
