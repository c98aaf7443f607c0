#include "report/causes/ledger.h"

#include <math.h>

/* Between two ranks, every message has the same two ends. */
enum { LEAST_RANKS_OF_FARM = 3, MOST_TURNS = 4 };
static const double HUB_SHARE = 0.9, MOST_STUCK_SHARE = 0.1;

struct extremes {
    const struct node_evidence *node;
    double first, second;
};

/* Keeps the two largest values. fmax passes over the NaN of a node with one rank. */
static void keep_largest(struct extremes *kept, const struct node_evidence *node, double first,
                         double second)
{
    if (isnan(first))
        return;
    if (!kept->node)
        *kept = (struct extremes){ node, first, second };
    else if (first > kept->first)
        *kept = (struct extremes){ node, first, fmax(kept->first, second) };
    else
        kept->second = fmax(kept->second, first);
}

static const char *why_unjudged(const struct ledger *ledger)
{
    const struct world_evidence *world = ledger->world;

    if (!ledger->busiest || !(ledger->capacity > 0) || isnan(ledger->useful))
        return "the time in MPI was not measured";
    if (ledger->ranks < world->size)
        return "not every rank is recorded here";
    if (world->threaded > 0)
        return "ranks called MPI from several threads";
    if (world->unevenly_paused > 0)
        return "ranks paused their counting for different times";
    if (world->stopped > 0 && !(world->longest_stuck < MOST_STUCK_SHARE * ledger->length))
        return "ranks ended in calls that never returned";
    return NULL;
}

/* A rank that works far less than any other, and is one end of nearly all that is sent. */
static void leave_out_dispatcher(struct ledger *ledger, double next_least, double sent_bytes)
{
    const struct node_evidence *hub = ledger->hub;

    if (!(ledger->ranks >= LEAST_RANKS_OF_FARM && hub && ledger->world->p2p_count > 0 &&
          hub->busiest_rank == ledger->least_useful_rank &&
          hub->busiest_bytes >= HUB_SHARE * sent_bytes && ledger->least_useful < next_least / 2))
        return;
    ledger->diagnosis.dispatcher = hub->busiest_rank;
    ledger->ranks--;
    ledger->capacity -= ledger->length;
    ledger->useful -= ledger->least_useful;
    ledger->least_useful = next_least;
    ledger->least_useful_rank = NAN;
}

static void divide_lost_time(struct ledger *ledger)
{
    const double most = ledger->busiest->most_useful;

    ledger->uneven = fmax(ledger->ranks * most - ledger->useful, 0);
    ledger->common = fmax(ledger->capacity - ledger->ranks * most, 0);
    /* A rank that is in a file by itself waits for nobody, whoever works meanwhile. */
    ledger->moving = fmin(fmax(ledger->ranks * (ledger->world->busiest_time - most), 0),
                          fmax(ledger->common - fmax(ledger->world->lone_io_time, 0), 0));
}

struct ledger ledger_open(struct arena *arena, const struct world_evidence *world)
{
    struct ledger ledger = { arena,         world,         { .cpu_wait = NAN, .dispatcher = NAN },
                             .uneven = NAN, .common = NAN, .moving = NAN };
    struct extremes most = { 0 }, least = { 0 }, bytes = { 0 };
    double sent_bytes = 0;

    EACH (node, world->nodes) {
        ledger.ranks += node->ranks;
        ledger.useful += node->useful;
        ledger.counted += node->wall_time;
        ledger.length = fmax(ledger.length, node->longest);
        sent_bytes += node->p2p_sent_bytes;
        keep_largest(&most, node, node->most_useful, node->second_most_useful);
        keep_largest(&least, node, -node->least_useful, -node->second_least_useful);
        keep_largest(&bytes, node, node->busiest_bytes, node->second_busiest_bytes);
    }
    ledger.capacity = ledger.ranks * ledger.length;
    ledger.busiest = most.node;
    ledger.second_most_useful = most.second;
    ledger.least_useful = least.node ? -least.first : NAN;
    ledger.least_useful_rank = least.node ? least.node->least_useful_rank : NAN;
    ledger.hub = bytes.node;
    ledger.diagnosis.unjudged = why_unjudged(&ledger);
    if (!ledger.diagnosis.unjudged) {
        leave_out_dispatcher(&ledger, -least.second, sent_bytes);
        divide_lost_time(&ledger);
    }
    ledger.diagnosis.ranks = ledger.ranks;
    ledger.diagnosis.capacity = ledger.capacity;
    ledger.diagnosis.useful = ledger.useful;
    return ledger;
}

bool ledger_matters(const struct ledger *ledger, double cost, double share)
{
    return cost >= share * ledger->capacity && cost >= LEAST_SECONDS * ledger->ranks;
}

double ledger_common_on_core(const struct ledger *ledger)
{
    return (ledger->common - ledger->moving) * (1 - ledger->queued_share);
}

void ledger_claim(struct ledger *ledger, double *pool, struct finding finding)
{
    if (pool && *pool > 0 && finding.cost > 0)
        *pool = fmax(*pool - finding.cost, 0);
    if (ledger->moving > ledger->common)
        ledger->moving = ledger->common;
    *LIST_ADD(ledger->arena, &ledger->diagnosis.findings) = finding;
}

double ledger_turns(const struct ledger *ledger)
{
    return fmin(ledger->ranks, MOST_TURNS);
}
