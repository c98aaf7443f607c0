/* serial-phase, straggler and imbalance: three shapes of the time in which some work and some wait.
 */
#include <math.h>

#include "report/causes/ledger.h"
#include "report/text/text.h"
#include "report/text/units.h"

/* The part of the queueing that may have been put on the wrong ranks. */
static const double DOUBT_OF_DELAY = 0.25;
static const double MOST_OF_IT = 0.75, LEAST_PARALLEL_SHARE = 0.2;
/* In a serial interval, no other rank works for more than the rest of it. */
static const double LEAST_SERIAL_LEAD = 0.85;
/* A serial phase comes once or twice, or else rarely among the program's steps. */
static const double FEW_STRETCHES = 2.5, CALLS_BETWEEN_STRETCHES = 20;

static bool matters(const struct ledger *ledger, double cost, double share)
{
    return ledger_matters(ledger, cost - DOUBT_OF_DELAY * ledger->ranks * ledger->core_delay,
                          share);
}

static const char *caveat(const struct ledger *ledger)
{
    return isnan(ledger->diagnosis.cpu_wait) ? " Waiting for a core was not recorded." : "";
}

/* What all ranks together spent in MPI_Finalize, waiting for the last. */
static double time_in_finalize(const struct ledger *ledger)
{
    return ledger->world->size * ledger->length - ledger->counted;
}

/*
 * The timeline takes a rank with very little work for one that waits. If that is all, the busiest
 * rank leads by nearly as much in the intervals that count as parallel.
 */
static bool is_parallel_otherwise(const struct ledger *ledger)
{
    const struct world_evidence *world = ledger->world;
    const double most = ledger->busiest->most_useful;
    const double lead = most - (ledger->useful - most) / (ledger->ranks - 1);

    return world->parallel_time >= LEAST_PARALLEL_SHARE * ledger->length &&
           lead - LEAST_SERIAL_LEAD * world->serial_rank_time < world->parallel_time / 2;
}

/* A rank that is late in every step also works alone, but that is no phase of the program. */
static bool has_serial_phase(const struct ledger *ledger)
{
    const struct world_evidence *world = ledger->world;
    const double stretches = world->serial_rank_time / world->stretch_time;
    const double longest_wait =
        fmax(world->longest_call, time_in_finalize(ledger) / (world->size - 1));

    if (!(world->stretch_time >= LEAST_SECONDS))
        return false;
    if (stretches <= FEW_STRETCHES && is_parallel_otherwise(ledger))
        return true;
    return longest_wait >= MOST_OF_IT * world->stretch_time &&
           (stretches <= FEW_STRETCHES ||
            world->most_calls / world->size >= CALLS_BETWEEN_STRETCHES * stretches);
}

static void add_serial(struct ledger *ledger, double rank, double seconds, const char *when)
{
    struct arena *arena = ledger->arena;
    const double cost = fmin((ledger->ranks - 1) * seconds, ledger->uneven + ledger->moving);
    /* The totals hide a part of it if another rank is busier later, and all if ranks take turns. */
    const double hidden = fmax(cost - ledger->uneven, 0);

    if (!matters(ledger, cost, LEAST_SHARE) || hidden > cost / 2)
        return;
    ledger->common -= hidden;
    ledger->moving -= hidden;
    ledger_claim(
        ledger, &ledger->uneven,
        (struct finding){
            .kind = "serial-phase",
            .title =
                arena_printf(arena, "Serial phase: rank %.0f works while all others wait", rank),
            .evidence = arena_printf(arena, "It worked alone for %s of %s, %s.",
                                     format_seconds(seconds).text,
                                     format_seconds(ledger->length).text, when),
            .advice = arena_printf(arena,
                                   "share that work among the ranks, or move it to a job of one "
                                   "rank. To see when: mpiacct timeline -j %s",
                                   ledger->world->label),
            .cost = cost,
            .calls = time_in_finalize(ledger) < cost / 2 ? WAITING_CALLS : NULL,
        });
}

static void claim_serial(struct ledger *ledger)
{
    const struct world_evidence *world = ledger->world;
    const double lead = ledger->busiest->most_useful - ledger->second_most_useful;

    if (has_serial_phase(ledger))
        add_serial(ledger, world->serial_rank, world->serial_rank_time,
                   arena_printf(ledger->arena, "%s of it in one stretch from %s on",
                                format_seconds(world->stretch_time).text,
                                format_seconds(world->stretch_start).text));
    else if (isnan(world->busiest_time) &&
             time_in_finalize(ledger) >= MOST_OF_IT * (ledger->ranks - 1) * lead)
        add_serial(ledger, ledger->busiest->most_useful_rank, lead,
                   "while the others were in MPI_Finalize");
}

/* Of two ranks, neither stands apart from the rest, unless the other has next to no work. */
static bool has_straggler(const struct ledger *ledger)
{
    const double most = ledger->busiest->most_useful, lead = most - ledger->second_most_useful;

    if (ledger->ranks < 3)
        return lead >= 0.9 * most;
    return (ledger->ranks - 1) * lead >= MOST_OF_IT * (ledger->ranks * most - ledger->useful);
}

static void add_straggler(struct ledger *ledger)
{
    struct arena *arena = ledger->arena;
    const struct node_evidence *node = ledger->busiest;

    ledger_claim(
        ledger, &ledger->uneven,
        (struct finding){
            .kind = "straggler",
            .title = arena_printf(arena, "Straggler: rank %.0f keeps others waiting",
                                  node->most_useful_rank),
            .evidence = arena_printf(
                arena, "Of %s it spent %s outside MPI (on %s), and no other rank more than %s.%s",
                format_seconds(ledger->length).text, format_seconds(node->most_useful).text,
                text_inert(arena, node->node), format_seconds(ledger->second_most_useful).text,
                caveat(ledger)),
            .advice = arena_printf(arena,
                                   "see what it does that the others do not, such as I/O, and "
                                   "spread that: mpiacct ranks -j %s --sort=MPITime",
                                   ledger->world->label),
            .cost = ledger->uneven,
            .calls = WAITING_CALLS,
        });
}

/* More work and a slower node look alike, so the node is only named as something to rule out. */
static const char *advise_on_node(const struct ledger *ledger)
{
    const struct node_evidence *busiest = ledger->busiest;

    if (ledger->world->nodes.count < 2)
        return "";
    EACH (node, ledger->world->nodes)
        if (node != busiest && !(node->most_useful < MOST_OF_IT * busiest->least_useful))
            return "";
    return arena_printf(ledger->arena,
                        "\nThe busiest are on one node; if their work is no larger, rule it out "
                        "with --exclude=%s.",
                        text_inert(ledger->arena, busiest->node));
}

static void add_imbalance(struct ledger *ledger, double fixed, double moving)
{
    struct arena *arena = ledger->arena;
    const char *evidence = arena_printf(
        arena, "Outside MPI, ranks spent %s to %s (rank %.0f), and %s on average.",
        format_seconds(ledger->least_useful).text,
        format_seconds(ledger->busiest->most_useful).text, ledger->busiest->most_useful_rank,
        format_seconds(ledger->useful / ledger->ranks).text);

    if (moving > 0)
        evidence = arena_printf(arena,
                                "%s The busiest rank changes as the run goes on, which "
                                "adds %s.",
                                evidence, format_seconds(moving / ledger->ranks).text);
    ledger->uneven -= fixed;
    ledger->common -= moving;
    ledger->moving -= moving;
    ledger_claim(
        ledger, NULL,
        (struct finding){
            .kind = "imbalance",
            .title = moving > fixed ? "Imbalance: ranks wait for each other in turn"
                                    : "Imbalance: some ranks work longer than others",
            .evidence = arena_printf(arena, "%s%s", evidence, caveat(ledger)),
            .advice = arena_printf(
                arena, "divide the work more evenly%s: mpiacct ranks -j %s --sort=MPITime%s",
                moving > fixed ? " in each step" : "", ledger->world->label,
                advise_on_node(ledger)),
            .cost = fixed + moving,
            .calls = WAITING_CALLS,
        });
}

/* The timeline misses an interval at each end of a serial stretch, which looks like uneven work. */
static double blurred_time(const struct ledger *ledger)
{
    const struct world_evidence *world = ledger->world;
    const double stretches = world->serial_rank_time / world->stretch_time;

    return fmax(2 * stretches * world->interval * (ledger->ranks - 1), 0);
}

void claim_uneven_work(struct ledger *ledger)
{
    const size_t before = ledger->diagnosis.findings.count;

    claim_serial(ledger);
    const bool has_serial = ledger->diagnosis.findings.count > before;
    const bool fixed = matters(ledger, ledger->uneven - (has_serial ? blurred_time(ledger) : 0),
                               LEAST_UNEVEN_SHARE);
    const bool moving = matters(ledger, ledger->moving, LEAST_UNEVEN_SHARE);

    if (fixed && !has_serial && has_straggler(ledger) && ledger->uneven > ledger->moving)
        add_straggler(ledger);
    else if (fixed || moving)
        add_imbalance(ledger, ledger->uneven, moving ? ledger->moving : 0);
}
