/*
 * cpu-contention. A rank that polls in MPI is runnable all the time, so where ranks outnumber cores
 * it queues even if that delays nobody. Only two kinds of queueing make a run longer: that of the
 * busiest rank while it works, and that of any rank while all are in MPI with nothing else to wait
 * for.
 */
#include <math.h>
#include <string.h>

#include "report/causes/ledger.h"
#include "report/text/text.h"
#include "report/text/units.h"

/* Two ranks on one core queue for half of their time, and three on two for a third. */
static const double CROWDED_SHARE = 0.25;

/* The system's own work takes some of any core. */
static const double LEAST_CONTENDED_SHARE = 0.15;

enum { LIST_WIDTH = 24 };

struct times {
    double length, useful, cpu, wait;
};

/* The useful time in which a rank wanted a core, taking MPI to poll. */
static double runnable_work(struct times times)
{
    return fmax(fmin(times.cpu + times.wait, times.length) - (times.length - times.useful), 0);
}

/* The kernel does not say where a rank queued. It is spread evenly over its runnable time. */
static double queued_at_work(struct times times)
{
    const double runnable = fmin(times.cpu + times.wait, times.length);
    const double beyond_mpi = times.wait - (times.length - times.useful);

    if (!(runnable > 0 && times.wait > 0))
        return 0;
    return fmin(fmax(beyond_mpi, runnable_work(times) * times.wait / runnable), times.useful);
}

/* The kernel's figures go on through a pause of the counting. */
static double counted_share(const struct node_evidence *node)
{
    return fmin(node->wall_time / node->sampled_time, 1);
}

static struct times times_of_node(const struct node_evidence *node)
{
    return (struct times){ node->wall_time, node->useful, node->cpu_time * counted_share(node),
                           node->cpu_wait * counted_share(node) };
}

static struct times times_of_busiest(const struct node_evidence *node)
{
    return (struct times){ node->longest, node->most_useful,
                           node->busiest_cpu_time * counted_share(node),
                           node->busiest_cpu_wait * counted_share(node) };
}

static double queued_on_node(const struct node_evidence *node)
{
    const struct times all = times_of_node(node), busiest = times_of_busiest(node);

    if (isnan(busiest.wait))
        return queued_at_work(all);
    return queued_at_work(busiest) +
           queued_at_work((struct times){ all.length - busiest.length, all.useful - busiest.useful,
                                          all.cpu - busiest.cpu, all.wait - busiest.wait });
}

/* Were all CPU time outside MPI, and all time after the last sample on a core. */
static double least_off_cpu(const struct node_evidence *node)
{
    const struct times times = times_of_node(node);
    const double unsampled = fmax(node->wall_time - node->sampled_time, 0);

    return fmax(times.useful - times.cpu - times.wait - unsampled, 0);
}

static double queued_share(const struct node_evidence *node)
{
    const double share = node->most_cpu_wait * counted_share(node) / node->longest;

    return share > 0 ? fmin(share, 1) : 0;
}

/* Leaves in the ledger only the imbalance that would remain if nobody had queued. */
void weigh_cores(struct ledger *ledger)
{
    double queued = 0, most_unhindered = 0;
    bool recorded = true;

    EACH (node, ledger->world->nodes) {
        most_unhindered =
            fmax(most_unhindered, node->most_useful - queued_at_work(times_of_busiest(node)));
        recorded &= !isnan(node->cpu_wait);
        if (isnan(node->cpu_wait))
            continue;
        queued += queued_on_node(node);
        ledger->asleep += node->useful - runnable_work(times_of_node(node));
        ledger->diagnosis.off_cpu += least_off_cpu(node);
        ledger->queued_share = fmax(ledger->queued_share, queued_share(node));
    }
    const double unhindered = fmax(ledger->useful - queued, 0);
    most_unhindered = fmax(most_unhindered, unhindered / ledger->ranks);
    ledger->core_delay = fmax(ledger->busiest->most_useful - most_unhindered, 0);
    ledger->uneven = fmin(ledger->uneven, ledger->ranks * most_unhindered - unhindered);
    /* Whoever queues is late. Only where that cannot be all of it do ranks count as late in turn.
     */
    const double unqueued_moving = fmax(ledger->moving - ledger_turns(ledger) * queued, 0);
    if (!ledger_matters(ledger, unqueued_moving, LEAST_UNEVEN_SHARE))
        ledger->moving = unqueued_moving;
    ledger->diagnosis.cpu_wait = recorded ? queued : NAN;
}

static double common_cost(const struct ledger *ledger)
{
    const bool delayed = ledger_matters(ledger, ledger->ranks * ledger->core_delay, LEAST_SHARE);
    const double open = ledger->common - ledger->moving;

    if (!delayed && (ledger->queued_share < CROWDED_SHARE || network_is_suspect(ledger)))
        return 0;
    if (ledger->queued_share < CROWDED_SHARE)
        return fmin(open, ledger->queued_share * ledger->capacity);
    /* A rank that polls uses up the turn of the one that it waits for, so all of this is lost. */
    return fmax(open - (ledger_turns(ledger) - 1) * ledger->asleep, 0);
}

/* A rank that yields wastes nobody's turn, so the run loses no more than the time in the queue. */
static double most_cost(const struct ledger *ledger)
{
    const char *yields =
        evidence_setting(ledger->arena, ledger->world, "OMPI_MCA_mpi_yield_when_idle");

    return ledger->capacity * (yields && strcmp(yields, "1") == 0 ? ledger->queued_share : 1);
}

static const char *short_list(struct arena *arena, const char *list)
{
    char *text = text_inert(arena, list ? list : "?");

    text_cut(text, LIST_WIDTH);
    return text;
}

static bool is_crowded(const struct node_evidence *node)
{
    return node->crowded_threads > node->crowded_cpu_count;
}

static const char *describe_cores(struct arena *arena, const struct node_evidence *node)
{
    const char *cpus = short_list(arena, node->crowded_cpus);

    if (isnan(node->crowded_threads))
        return "";
    if (!is_crowded(node))
        return arena_printf(arena, " CPUs %s are enough for the job's threads there.", cpus);
    return arena_printf(arena, " %.0f busy threads of ranks %s share CPU%s %s, of the node's %.0f.",
                        node->crowded_threads, short_list(arena, node->crowded_ranks),
                        node->crowded_cpu_count == 1 ? "" : "s", cpus, node->node_cpus);
}

static const char *advise(struct arena *arena, const struct node_evidence *node)
{
    const double threads = floor(node->busy_threads / node->ranks);

    if (!is_crowded(node))
        return "keep other processes off these cores with srun --exclusive, and each rank on its "
               "own with --cpu-bind=cores.";
    if (threads > 1)
        return arena_printf(
            arena,
            "give each thread a core with srun --cpus-per-task=%.0f, or start "
            "fewer with OMP_NUM_THREADS=%.0f.",
            threads, fmax(floor(threads * node->crowded_cpu_count / node->crowded_threads), 1));
    if (node->ranks > node->node_cpus)
        return arena_printf(arena,
                            "start no more ranks than the node has CPUs: srun "
                            "--ntasks-per-node=%.0f.",
                            node->node_cpus);
    return "give each rank its own core with srun --cpu-bind=cores or mpirun --bind-to core, and "
           "drop any taskset or CPU list.";
}

void claim_cores(struct ledger *ledger)
{
    struct arena *arena = ledger->arena;
    const struct node_evidence *worst = ledger->busiest;
    const double common = common_cost(ledger);
    const double cost = fmin(ledger->ranks * ledger->core_delay + common, most_cost(ledger));

    if (!ledger_matters(ledger, cost, LEAST_CONTENDED_SHARE))
        return;
    EACH (node, ledger->world->nodes)
        if (queued_share(node) > queued_share(worst))
            worst = node;
    ledger->common -= common;
    ledger_claim(ledger, NULL,
                 (struct finding){
                     .kind = "cpu-contention",
                     .title = "Ranks wait for a core",
                     .evidence = arena_printf(
                         arena,
                         "On %s, ranks %s were ready but not running for up to %.0f%% of the "
                         "time.%s",
                         text_inert(arena, worst->node), short_list(arena, worst->waiting_ranks),
                         100 * queued_share(worst), describe_cores(arena, worst)),
                     .advice = advise(arena, worst),
                     .cost = cost,
                     .calls = WAITING_CALLS,
                 });
}
