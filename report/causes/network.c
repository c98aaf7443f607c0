/*
 * network-bound. A socket is also busy while its peer delays an acknowledgement, as it does when
 * its rank is late or has no core. So a busy socket only makes the link a suspect, and something
 * else must show that the link held the data up.
 */
#include <math.h>

#include "report/causes/ledger.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { OVER_RDMA = 4, SEGMENT_BYTES = 1448, LEAST_RETRANSMITS = 10 };

static const double MOST_OF_IT = 0.75, FULL_SHARE = 0.5, LOSSY_SHARE = 0.005;
/* Below this, a socket's busy time is that of its acknowledgements and not of its data. */
static const double LEAST_BYTES_PER_SECOND = 500e3;
/* No round trip within a machine room takes this long without a queue. */
static const double LONG_ROUND_TRIP = 250e-6;
static const double CROWDED_SHARE = 0.25, ALWAYS = 0.95;

/* The seconds for which every rank was in MPI, and not for a file. */
static double waited(const struct ledger *ledger)
{
    return (ledger->common - ledger->moving - fmax(ledger->world->io_time, 0)) / ledger->ranks;
}

/* Of the node's busiest socket, without the time in which the receiver had no room. */
static double busy_time(const struct node_evidence *node)
{
    const double refused = fmax(node->tcp_receiver_time / node->tcp_busy_time, 0);

    return node->most_tcp_busy_time > 0 ? node->most_tcp_busy_time * (1 - refused) : 0;
}

static double tcp_rate(const struct node_evidence *node)
{
    return node->tcp_bytes / node->most_tcp_busy_time;
}

/* What the path's length alone costs, if each of a rank's messages waits for the one before. */
static double latency_time(const struct ledger *ledger, const struct node_evidence *node)
{
    const struct world_evidence *world = ledger->world;
    const double messages =
        fmax(world->p2p_count, 0) + fmax(world->coll_count, 0) + fmax(world->rma_count, 0);

    return node->tcp_least_rtt >= LONG_ROUND_TRIP ? node->tcp_least_rtt * messages / world->size
                                                  : 0;
}

/*
 * What a sender's bytes need at the rate at which the kernel saw them arrive. Ranks that send next
 * to nothing have busy sockets too, so only half of those that seem to send are counted.
 */
static double delivery_time(const struct node_evidence *node)
{
    const double senders = fmax(node->tcp_busy_time / node->most_tcp_busy_time / 2, 1);

    return node->tcp_bytes / senders / node->tcp_delivery_rate;
}

/* That is no proof: a sender also repeats a segment whose acknowledgement is only delayed. */
static bool repeats_segments(const struct node_evidence *node)
{
    return node->tcp_retransmits >=
           fmax(LEAST_RETRANSMITS, LOSSY_SHARE * node->tcp_bytes / SEGMENT_BYTES);
}

static bool is_suspect(const struct ledger *ledger, const struct node_evidence *node)
{
    const double half = FULL_SHARE * waited(ledger);

    if (!(busy_time(node) > 0 && busy_time(node) >= half))
        return false;
    return delivery_time(node) >= half || latency_time(ledger, node) >= half ||
           (busy_time(node) >= MOST_OF_IT * waited(ledger) &&
            (tcp_rate(node) >= LEAST_BYTES_PER_SECOND || repeats_segments(node)));
}

bool network_is_suspect(const struct ledger *ledger)
{
    EACH (node, ledger->world->nodes)
        if (is_suspect(ledger, node))
            return true;
    return false;
}

/* Whether ranks waited longer than any other rank's work, or turn on a core, can account for. */
static bool nobody_was_late(const struct ledger *ledger, const struct node_evidence *node)
{
    /* In a pipeline, a rank can wait for the work of all the others in turn. */
    const double hidden = (ledger->ranks - 1) * ledger->useful / ledger->ranks;
    const double queued = ledger->queued_share * ledger->length;

    if (ledger->queued_share >= CROWDED_SHARE &&
        (busy_time(node) < ALWAYS * waited(ledger) || queued > MOST_OF_IT * busy_time(node)))
        return false;
    return hidden < MOST_OF_IT * waited(ledger);
}

/* What shows that the link held the data up, or NULL. */
static const char *tcp_proof(const struct ledger *ledger, const struct node_evidence *node)
{
    struct arena *arena = ledger->arena;

    if (!is_suspect(ledger, node))
        return NULL;
    if (node->tcp_bytes >= FULL_SHARE * node->tcp_link_rate * waited(ledger) &&
        node->tcp_link_rate > 0)
        return arena_printf(arena, "The link carries %s/s.", format_size(node->tcp_link_rate).text);
    if (latency_time(ledger, node) >= FULL_SHARE * waited(ledger))
        return arena_printf(arena, "A round trip took at least %s.",
                            format_seconds(node->tcp_least_rtt).text);
    if (delivery_time(node) >= FULL_SHARE * waited(ledger))
        return arena_printf(arena, "A connection delivered %s/s.",
                            format_size(node->tcp_delivery_rate).text);
    if (nobody_was_late(ledger, node))
        return "No rank worked for long enough to cause that.";
    return NULL;
}

static void claim(struct ledger *ledger, double seconds, const char *evidence)
{
    /* Behind a slow link ranks get their data in turn, and so they work in turn. */
    const double cost =
        fmin(ledger->ranks * seconds, ledger->common - fmax(ledger->world->io_time, 0));

    if (!ledger_matters(ledger, fmin(cost, ledger->ranks * waited(ledger)), LEAST_SHARE))
        return;
    ledger->moving = 0;
    ledger_claim(ledger, &ledger->common,
                 (struct finding){
                     .kind = "network-bound",
                     .title = "Ranks wait for the network",
                     .evidence = evidence,
                     .advice = "use fewer nodes, send less, or overlap it with work. To test the "
                               "links, run on the same nodes: srun --monitor mpiacct-nettest",
                     .cost = cost,
                     .calls = "p2p,coll,wait,rma",
                 });
}

/* A port also counts file systems and other jobs, so it is believed only up to MPI's own bytes. */
static double port_time(const struct ledger *ledger, const struct node_evidence *node)
{
    const struct world_evidence *world = ledger->world;
    const double own =
        fmax(world->offnode_bytes, 0) + fmax(world->coll_bytes, 0) + fmax(world->rma_bytes, 0);

    if (!(node->remote_transport >= OVER_RDMA && node->port_bytes > 0 && node->port_rate > 0))
        return 0;
    return fmin(node->port_bytes, own * node->ranks / world->size) / node->port_rate;
}

void claim_network(struct ledger *ledger)
{
    struct arena *arena = ledger->arena;
    const struct node_evidence *socket = NULL, *port = ledger->busiest;

    if (!ledger_matters(ledger, ledger->ranks * waited(ledger), LEAST_SHARE))
        return;
    EACH (node, ledger->world->nodes) {
        if ((!socket || busy_time(node) > busy_time(socket)) && tcp_proof(ledger, node))
            socket = node;
        if (port_time(ledger, node) > port_time(ledger, port))
            port = node;
    }
    if (port_time(ledger, port) >= FULL_SHARE * waited(ledger))
        claim(ledger, waited(ledger),
              arena_printf(arena,
                           "At %s/s, %s on %s needs %s for the job's bytes; all ranks were in MPI "
                           "for %s.",
                           format_size(port->port_rate).text, text_inert(arena, port->port),
                           text_inert(arena, port->node),
                           format_seconds(port_time(ledger, port)).text,
                           format_seconds(waited(ledger)).text));
    else if (socket)
        claim(ledger, busy_time(socket),
              arena_printf(arena, "%s had data under way for %s of %s, and sent %s at %s/s. %s",
                           text_inert(arena, socket->node), format_seconds(busy_time(socket)).text,
                           format_seconds(ledger->length).text, format_size(socket->tcp_bytes).text,
                           format_size(tcp_rate(socket)).text, tcp_proof(ledger, socket)));
}
