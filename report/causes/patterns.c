/*
 * hot-spot, tiny-messages, tiny-collectives and off-node: patterns of traffic. Each is named only
 * if time is left that it can have cost. In a world that is not judged, that time is NaN, and the
 * counts alone decide.
 */
#include <math.h>

#include "common/bundle/transport.h"
#include "report/causes/ledger.h"
#include "report/text/units.h"

/* With fewer ranks, the middle rank of a chain would look like a hot spot. */
enum { LEAST_RANKS = 4, LEAST_BYTES = 8 << 20, LEAST_BYTES_PER_SECOND = 1 << 20 };
enum { LEAST_PER_RANK = 2500, LEAST_PER_RANK_UNTIMED = 100000, LEAST_PER_RANK_SECOND = 500 };
enum { LEAST_RANKS_PER_NODE = 2 };
static const double HUB_RATIO = 2.5, TINY_SHARE = 0.8, OFF_NODE_SHARE = 0.75, TIME_SHARE = 0.2;
/* The slowest that a working transport is: shared memory or RDMA, any other, and in bulk. */
static const double FAST_SECONDS = 5e-6, SLOW_SECONDS = 50e-6, BYTES_PER_SECOND = 400e6;

/* The common time on a core, without what a later rule is to claim. */
static double unclaimed(const struct ledger *ledger, double reserved)
{
    const double left = ledger_common_on_core(ledger) - reserved * (1 - ledger->queued_share);

    return left < 0 ? 0 : left;
}

/* Gives what is left for a pattern, out of the time that ranks spent on a core. */
static double left_share(const struct ledger *ledger, double most, double reserved)
{
    const double on_core = 1 - ledger->queued_share;
    /* Too short a run has no finding of uneven work, so that time is left too. */
    const bool is_short = ledger->uneven < LEAST_SECONDS * ledger->ranks;
    const double left = unclaimed(ledger, reserved) + (is_short ? ledger->uneven * on_core : 0);

    return (most < left ? most : left) / (ledger->capacity * on_core);
}

static double cost_up_to(const struct ledger *ledger, double most, double reserved)
{
    const double left = unclaimed(ledger, reserved);

    return most < left ? most : left;
}

void claim_hot_spot(struct ledger *ledger)
{
    struct arena *arena = ledger->arena;
    const struct node_evidence *hub = ledger->hub;

    if (!hub || ledger->world->size < LEAST_RANKS)
        return;
    const double bytes = hub->busiest_bytes, most = ledger->ranks * bytes / BYTES_PER_SECOND;
    double next = fmax(hub->second_busiest_bytes, 0);
    EACH (node, ledger->world->nodes)
        next = node == hub ? next : fmax(next, node->busiest_bytes);
    if (bytes < fmax(LEAST_BYTES, HUB_RATIO * next) ||
        bytes < LEAST_BYTES_PER_SECOND * ledger->length || left_share(ledger, most, 0) < TIME_SHARE)
        return;
    ledger_claim(
        ledger, &ledger->common,
        (struct finding){
            .kind = "hot-spot",
            .title = arena_printf(arena, "Rank %.0f is a hot spot", hub->busiest_rank),
            .evidence = arena_printf(arena,
                                     "It sent or received %s of point-to-point data; no other rank "
                                     "handled more than %s.",
                                     format_size(bytes).text, format_size(next).text),
            .advice = arena_printf(arena,
                                   "use a collective (MPI_Gather, MPI_Scatter, MPI_Reduce) or "
                                   "MPI-IO, or share its role among ranks. Its partners: mpiacct "
                                   "peers -j %s --rank=%.0f",
                                   ledger->world->label, hub->busiest_rank),
            .cost = cost_up_to(ledger, most, 0),
        });
}

struct transfers {
    const char *noun;
    double all, tiny, time, requests;
    double hops; /* messages in a row that one takes */
};

static double latency(const struct world_evidence *world)
{
    EACH (node, world->nodes)
        if (world->nodes.count > 1 && node->remote_transport != TRANSPORT_RDMA)
            return SLOW_SECONDS;
    return FAST_SECONDS;
}

static void claim_transfers(struct ledger *ledger, struct transfers transfers,
                            struct finding finding)
{
    struct arena *arena = ledger->arena;
    const struct world_evidence *world = ledger->world;
    const double tiny = transfers.tiny, ranks = ledger->ranks, wall = ledger->counted;
    double time = transfers.time;

    /* Waits serve messages and collectives alike, so they are split by the number of requests. */
    if (transfers.requests > 0)
        time +=
            world->wait_time * transfers.requests / (world->p2p_requests + world->coll_requests);
    const bool timed = !isnan(time + wall);
    if (!(tiny >= TINY_SHARE * transfers.all &&
          tiny >= (timed ? LEAST_PER_RANK : LEAST_PER_RANK_UNTIMED) * ranks))
        return;

    /* A call that takes far longer than a message can is waiting for something else. */
    const double most = fmin(time * tiny / transfers.all, tiny * transfers.hops * latency(world));
    const double in_files = fmax(world->io_time, 0);
    if (timed && (tiny < LEAST_PER_RANK_SECOND * wall || time < TIME_SHARE * wall ||
                  left_share(ledger, most, in_files) < TIME_SHARE))
        return;
    const char *rate =
        timed ? arena_printf(arena, ", or %s a second", format_count(tiny / wall).text) : "";
    finding.evidence =
        arena_printf(arena, "%s of %s %s carried less than 256 bytes: %s for each rank%s.",
                     format_count(tiny).text, format_count(transfers.all).text, transfers.noun,
                     format_count(tiny / ranks).text, rate);
    finding.cost = cost_up_to(ledger, most, in_files);
    ledger_claim(ledger, &ledger->common, finding);
}

void claim_tiny(struct ledger *ledger)
{
    const struct world_evidence *world = ledger->world;

    claim_transfers(ledger,
                    (struct transfers){ "messages", world->p2p_count, world->p2p_tiny,
                                        world->p2p_time, world->p2p_requests, 2 },
                    (struct finding){
                        .kind = "tiny-messages",
                        .title = "Many tiny messages",
                        .advice = "pack what goes to one rank into one message, by a buffer or a "
                                  "derived datatype.",
                        .calls = world->p2p_requests > 0 ? "p2p,wait" : "p2p",
                    });
    claim_transfers(ledger,
                    (struct transfers){ "collective calls", world->coll_count, world->coll_tiny,
                                        world->coll_time, world->coll_requests,
                                        2 * ceil(log2(world->size)) },
                    (struct finding){
                        .kind = "tiny-collectives",
                        .title = "Many tiny collectives",
                        .advice = "reduce several values in one call, drop needless barriers, or "
                                  "overlap with MPI_Iallreduce.",
                        .calls = world->coll_requests > 0 ? "coll,wait" : "coll",
                    });
}

/* It has no cost of its own: what a better placement gains is only known once one is found. */
void note_off_node(struct ledger *ledger, double common)
{
    struct arena *arena = ledger->arena;
    const struct world_evidence *world = ledger->world;
    const double bytes = world->offnode_bytes, time = world->p2p_time + world->wait_time;

    if (!(bytes >= fmax(LEAST_BYTES, OFF_NODE_SHARE * world->p2p_bytes) &&
          time >= LEAST_SHARE * ledger->counted &&
          ledger->ranks >= LEAST_RANKS_PER_NODE * (double)world->nodes.count) ||
        (common < LEAST_SHARE * ledger->capacity && ledger->length > 2 * LEAST_SECONDS))
        return;
    ledger_claim(
        ledger, NULL,
        (struct finding){
            .kind = "off-node",
            .title = "Most point-to-point traffic crosses nodes",
            .evidence = arena_printf(arena,
                                     "%s of %s (%.0f%%) went to another node. Point-to-point calls "
                                     "and waits took %.0f%% of rank time.",
                                     format_size(bytes).text, format_size(world->p2p_bytes).text,
                                     100 * bytes / world->p2p_bytes, 100 * time / ledger->counted),
            .advice = arena_printf(arena,
                                   "see whether another order of ranks keeps more on the nodes: "
                                   "mpiacct placement -j %s",
                                   world->label),
            .cost = NAN,
            .calls = "p2p,wait",
        });
}
