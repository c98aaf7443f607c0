#include "report/call/overview.h"

#include <math.h>
#include <string.h>

#include "report/call/call.h"

enum { MOST_REREADS = 3 };

static bool has_data(const struct row *job, const char *data)
{
    return strcmp(row_text(job, "Data"), data) == 0;
}

/* Over the jobs that have MPI data. */
static double sum(const struct rows *jobs, const char *field)
{
    double total = 0;
    bool any = false;

    EACH (job, *jobs)
        if (!has_data(job, "none")) {
            total += row_number(job, field);
            any = true;
        }
    return any ? total : NAN;
}

static void add_up(struct overview *overview)
{
    const struct rows *jobs = &overview->jobs;

    overview->ranks = sum(jobs, "Ranks");
    overview->wall_time = sum(jobs, "RankTime");
    overview->mpi_time = sum(jobs, "MPITime");
    overview->estimated_time = sum(jobs, "SampledTime");
    overview->p2p_msgs = sum(jobs, "P2PMsgs");
    overview->p2p_bytes = sum(jobs, "P2PBytes");
    overview->offnode_bytes = sum(jobs, "OffNodeBytes");
    overview->coll_calls = sum(jobs, "CollCalls");
    overview->coll_bytes = sum(jobs, "CollBytes");
    overview->rma_bytes = sum(jobs, "RMABytes");
    overview->useful_time = sum(jobs, "UsefulTime");
    overview->peak_time = sum(jobs, "peak_time");
    overview->capacity_time = sum(jobs, "capacity_time");
    overview->wire_bytes = sum(jobs, "WireBytes");
    EACH (job, *jobs) {
        if (!overview->partial && (has_data(job, "partial") || isnan(overview->ranks)))
            overview->reason = row_text(job, "Reason");
        overview->partial |= has_data(job, "partial");
        overview->detail_dropped |= row_number(job, "detail_dropped") > 0;
    }
}

static void name_selection(struct call *call, const char *step)
{
    struct overview *overview = &call->overview;

    if (overview->jobs.count == 1) {
        const char *typed = call_option(call, "jobs");
        const char *job = row_text(overview->jobs.items, "JobID");
        overview->id = step ? step : typed && strchr(typed, '.') ? typed : job;
        overview->label =
            arena_printf(&call->arena, "%s %s", step ? "step" : "job", step ? step : job);
        return;
    }
    overview->label = arena_printf(&call->arena, "%zu jobs", overview->jobs.count);
    overview->id = call_option(call, "jobs") ? call_option(call, "jobs") : "ID";
}

static int keep_if_step(void *context, const struct row *row)
{
    struct call *call = context;

    if (strchr(row_text(row, "JobID"), '.'))
        rows_add(&call->arena, &call->overview.steps, row);
    return 0;
}

int overview_steps(struct call *call, const struct rows **rows)
{
    *rows = &call->overview.steps;
    return (*rows)->count ? 0 : call_query(call, "list", keep_if_step, call);
}

bool overview_has_failed(const struct row *row)
{
    const char *code = row_text(row, "ExitCode");

    return code && row_text(row, "State") && strcmp(code, "0:0") != 0;
}

static int find_subject(struct call *call, const char *step)
{
    struct overview *overview = &call->overview;
    const struct rows *steps;

    overview->is_step = step && overview->jobs.count == 1;
    if (!overview->is_step) {
        overview->subject = overview->jobs.count == 1 ? overview->jobs.items : NULL;
        return 0;
    }
    const int status = overview_steps(call, &steps);
    EACH (row, *steps)
        if (strcmp(row_text(row, "JobID"), step) == 0)
            overview->subject = row;
    return status;
}

static int fill(struct call *call, void *unused)
{
    struct overview *overview = &call->overview;
    struct rows whole = { 0 };

    (void)unused;
    call_set_flag(call, "allocations", true);
    source_expect(call, (const char *const[]){ overview->jobs_query, "overview", NULL });
    int status = call_fetch(call, overview->jobs_query, &overview->jobs);
    if (!status)
        status = call_fetch(call, "overview", &whole);
    call_set_flag(call, "allocations", false);
    if (status)
        return status;
    if (!whole.count)
        return fail(&call->err, "the query \"overview\" gave no row");
    add_up(overview);
    overview->worlds = (size_t)row_number(whole.items, "worlds");
    overview->nodes = row_number(whole.items, "nodes");
    overview->expected_ranks = overview->ranks + row_number(whole.items, "missing_ranks");
    overview->ranks_elsewhere = row_number(whole.items, "world_ranks") - overview->ranks;
    overview->failed_steps = row_number(whole.items, "failed_steps");
    name_selection(call, row_text(whole.items, "step"));
    return find_subject(call, row_text(whole.items, "step"));
}

static void clear(struct overview *overview, const char *jobs_query, unsigned rereads)
{
    *overview =
        (struct overview){ .live = overview->live, .jobs_query = jobs_query, .rereads = rereads };
}

/* Calls read. If what it read must be thrown away, clears the overview and sets *again. */
static int attempt(struct call *call, int (*read)(struct call *, void *), void *context,
                   bool *again)
{
    struct overview *overview = &call->overview;
    json_t *parameters = call->parameters;

    call->parameters = json_copy(parameters);
    overview->will_read_again = overview->rereads < MOST_REREADS;
    const int status = read(call, context);
    *again = overview->has_changed && overview->will_read_again;
    overview->will_read_again = false;
    json_decref(call->parameters);
    call->parameters = parameters;
    if (*again)
        clear(overview, overview->jobs_query, overview->rereads + 1);
    return status;
}

static int fill_steadily(struct call *call)
{
    bool again = true;
    int status = 0;

    while (again)
        status = attempt(call, fill, NULL, &again);
    return status;
}

int overview_read_steadily(struct call *call, int (*read)(struct call *, void *context),
                           void *context)
{
    for (bool again;;) {
        int status = attempt(call, read, context, &again);
        if (!again || (status = fill_steadily(call)))
            return status;
        if (!call->overview.jobs.count)
            return call_fail(call, STATUS_NO_DATA, "no recorded job matches any longer");
    }
}

void overview_compare_stamp(struct call *call, const char *stamp)
{
    struct overview *overview = &call->overview;

    if (!overview->stamp)
        overview->stamp = arena_printf(&call->arena, "%s", stamp);
    overview->has_changed |= strcmp(stamp, overview->stamp) != 0;
}

const char *overview_change_warning(struct call *call)
{
    if (!call->overview.has_changed || !call->overview.label)
        return NULL;
    if (json_object_get(json_object_get(call->parameters, "select"), "last"))
        return "your last job, or its data, changed while it was read; figures may disagree";
    return arena_printf(&call->arena,
                        "the data of %s changed while it was read; figures may disagree",
                        call->overview.label);
}

void overview_end(struct call *call)
{
    const char *warning = overview_change_warning(call);

    if (warning)
        notice("%s", warning);
    call->overview.has_changed = false;
    call_set_flag(call, STAMPED_PARAMETER, false);
}

static int load(struct call *call, const char *jobs_query)
{
    clear(&call->overview, jobs_query, 0);
    call_set_flag(call, STAMPED_PARAMETER, true);
    return fill_steadily(call);
}

int overview_load(struct call *call)
{
    return load(call, "list");
}

int overview_load_totals(struct call *call)
{
    const json_t *job;
    size_t index;

    json_array_foreach (json_object_get(json_object_get(call->parameters, "select"), "jobs"), index,
                        job)
        if (json_object_get(job, "step"))
            return overview_load(call);
    return load(call, "job_totals");
}

int overview_operations(struct call *call, const struct rows **rows)
{
    *rows = &call->overview.operations;
    return (*rows)->count ? 0 : call_fetch(call, "op_totals", &call->overview.operations);
}
