/* The causes that report/causes finds in each world, or else why the selection is called healthy.
 */
#include <math.h>
#include <string.h>

#include "report/causes/diagnose.h"
#include "report/switches/noisy.h"
#include "report/text/text.h"
#include "report/text/units.h"

/* Among many worlds, the findings that cost less than this share of all are joined by kind. */
static const double LEAST_SHARE_OF_ALL = 0.02;

struct joined {
    struct finding costliest;
    double cost;
    size_t worlds;
};

struct inquiry {
    struct call *call;
    struct findings *findings;
    LIST(struct joined) small;
    struct bound_worlds bound;
    const char *unjudged;
    double capacity, useful, cpu_wait, off_cpu;
    bool has_dispatcher;
};

static struct finding keep(struct call *call, const char *label, struct finding finding)
{
    struct arena *arena = &call->arena;

    finding.title = call->overview.worlds < 2
                        ? arena_printf(arena, "%s", finding.title)
                        : arena_printf(arena, "%s in %s", finding.title, label);
    finding.evidence = arena_printf(arena, "%s", finding.evidence);
    finding.advice = arena_printf(arena, "%s", finding.advice);
    return finding;
}

static void join(struct inquiry *inquiry, const char *label, const struct finding *finding)
{
    struct joined *joined = NULL;

    EACH (other, inquiry->small)
        if (strcmp(other->costliest.kind, finding->kind) == 0)
            joined = other;
    if (!joined)
        joined = LIST_ADD(&inquiry->call->arena, &inquiry->small);
    if (!joined->worlds++ || finding->cost > joined->costliest.cost)
        joined->costliest = keep(inquiry->call, label, *finding);
    joined->cost += finding->cost;
}

static void add_world(void *context, struct arena *scratch, const struct world_evidence *world)
{
    struct inquiry *inquiry = context;
    struct call *call = inquiry->call;
    const struct diagnosis diagnosis = diagnose_world(scratch, world);

    EACH (finding, diagnosis.findings) {
        if (call->overview.worlds < 2 ||
            finding->cost >= LEAST_SHARE_OF_ALL * call->overview.wall_time) {
            findings_add(call, inquiry->findings, keep(call, world->label, *finding));
            noisy_consider(call, &inquiry->bound, finding, (int64_t)world->world);
        } else {
            join(inquiry, world->label, finding);
        }
    }
    if (diagnosis.unjudged) {
        inquiry->unjudged = diagnosis.unjudged;
        *LIST_ADD(&call->arena, &inquiry->findings->unjudged) =
            (struct unjudged_world){ (int64_t)world->world, diagnosis.unjudged };
        return;
    }
    inquiry->capacity += diagnosis.capacity;
    inquiry->useful += diagnosis.useful;
    inquiry->cpu_wait += diagnosis.cpu_wait;
    inquiry->off_cpu += diagnosis.off_cpu;
    inquiry->has_dispatcher |= !isnan(diagnosis.dispatcher);
}

static void add_joined(struct inquiry *inquiry, const struct joined *joined)
{
    struct call *call = inquiry->call;
    struct finding finding = joined->costliest;

    if (joined->cost < LEAST_SHARE_OF_ALL * call->overview.wall_time)
        return;
    finding.cost = joined->cost;
    if (joined->worlds > 1)
        finding.title = arena_printf(&call->arena, "%s, and alike in %zu more", finding.title,
                                     joined->worlds - 1);
    findings_add(call, inquiry->findings, finding);
}

static const char *verdict(const struct inquiry *inquiry)
{
    struct arena *arena = &inquiry->call->arena;
    const double efficiency = inquiry->useful / inquiry->capacity;
    const double percent = round(100 * efficiency);

    if (inquiry->unjudged || !(inquiry->capacity > 0))
        return arena_printf(arena, "Not judged: %s.",
                            inquiry->unjudged ? inquiry->unjudged : "no call was timed");
    if (efficiency < HEALTHY_EFFICIENCY)
        return arena_printf(arena, "Not judged: %.0f%% useful work, but too short to tell why.",
                            percent);
    if (isnan(inquiry->cpu_wait))
        return arena_printf(arena, "%.0f%% useful work; waiting for a core was not recorded.",
                            percent);
    if (inquiry->has_dispatcher)
        return arena_printf(
            arena, "Healthy: %.0f%% useful work, but for the rank that hands it out.", percent);
    if (inquiry->off_cpu > inquiry->useful / 2)
        return arena_printf(
            arena, "Healthy: %.0f%% useful work, but mostly off the CPU, as in file I/O.", percent);
    return arena_printf(arena, "Healthy: %.0f%% useful work, and %.0f%% of it waiting for a core.",
                        percent, 100 * inquiry->cpu_wait / inquiry->useful);
}

static double straggler_cost(const struct row *comm)
{
    return row_number(comm, "lead") * (row_number(comm, "ranks") - 1);
}

/* Where a world's totals say nothing, a communicator's collectives still show who came last. */
static void add_late_member(struct call *call, struct findings *findings, const struct rows *comms,
                            double world)
{
    static const double LEAST_SHARE = 0.1, LEAST_SECONDS = 0.25;
    struct arena *arena = &call->arena;
    const struct row *worst = NULL;

    EACH (comm, *comms)
        if (row_number(comm, "world_id") == world && !isnan(row_number(comm, "Straggler")) &&
            (!worst || straggler_cost(comm) > straggler_cost(worst)))
            worst = comm;
    if (!worst || row_number(worst, "lead") < LEAST_SECONDS ||
        straggler_cost(worst) < LEAST_SHARE * call->overview.wall_time)
        return;
    findings_add(
        call, findings,
        (struct finding){
            .kind = "straggler",
            .title = arena_printf(arena, "Straggler: rank %.0f keeps others waiting%s%s",
                                  row_number(worst, "Straggler"),
                                  call->overview.worlds < 2 ? "" : " in ",
                                  call->overview.worlds < 2 ? "" : row_text(worst, "JobID")),
            .evidence = arena_printf(
                arena, "On \"%s\" each other member waited about %s for it in collectives.",
                text_inert(arena, row_text(worst, "Comm")),
                format_seconds(row_number(worst, "lead")).text),
            .advice = "see whether it has more work or does the I/O, or shares its core.",
            .cost = straggler_cost(worst),
            .calls = "coll",
        });
}

int find_causes(struct call *call, struct findings *findings)
{
    struct inquiry inquiry = { call, findings };
    struct rows comms = { 0 };

    if (isnan(call->overview.ranks))
        return 0;
    int status = evidence_each(call, add_world, &inquiry);
    if (status || (status = noisy_find(call, &inquiry.bound, findings)))
        return status;
    EACH (joined, inquiry.small)
        add_joined(&inquiry, joined);
    findings->verdict = verdict(&inquiry);
    if (!inquiry.unjudged)
        return 0;
    call_set_flag(call, "waited", true);
    status = call_fetch(call, "comms", &comms);
    call_set_flag(call, "waited", false);
    EACH (unjudged, findings->unjudged)
        add_late_member(call, findings, &comms, (double)unjudged->world);
    return status;
}
