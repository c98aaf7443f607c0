#include <math.h>

#include "report/charts/heatmap.h"
#include "report/charts/terminal.h"
#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/selection/world.h"
#include "report/switches/coverage.h"

#define TRAFFIC_COLUMNS                                                                            \
    { "Msgs", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS, "messages, or one-sided accesses" },     \
        { "Bytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS, "their payload" },                  \
    {                                                                                              \
        "AvgBytes", COLUMN_BYTES, 0, "the mean size, rounded down"                                 \
    }

static const struct column rank_columns[] = {
    WORLD_COLUMNS,
    { "Src", COLUMN_INTEGER, COLUMN_DEFAULT, "the world rank that the bytes came from" },
    { "Dst", COLUMN_INTEGER, COLUMN_DEFAULT,
      "the one that they went to; unknown if in another world, or past the probe's memory cap" },
    TRAFFIC_COLUMNS,
    { 0 },
};

static const struct column node_columns[] = {
    WORLD_COLUMNS,
    { "Src", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the node that the bytes came from" },
    { "Dst", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the one that they went to, if known" },
    TRAFFIC_COLUMNS,
    { 0 },
};

static const struct column switch_columns[] = {
    WORLD_COLUMNS,
    { "Src", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the sender's leaf switch" },
    { "Dst", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the receiver's, on another node" },
    TRAFFIC_COLUMNS,
    { 0 },
};

static const struct view by_switch = { "peers --by=switch", "peers_by_switch", switch_columns,
                                       "-Bytes" };
static const struct view by_rank = { "peers", "peers", rank_columns, "-Bytes" };
static const struct view by_node = { "peers --by=node", "peers_by_node", node_columns, "-Bytes" };

static const struct traffic {
    const char *name; /* of its option, and for heatmap_show */
    enum peer_kind kind;
    const char *part; /* of --monitor, which records it */
} P2P = { "p2p", PEER_P2P, "p2p" }, RMA = { "rma", PEER_RMA_PUT, "rma" },
  INTERNAL = { "internal", PEER_INTERNAL, "ompi" };

static int refuse_unrecorded(struct call *call, const struct traffic *traffic)
{
    return call_fail(call, STATUS_NO_DATA,
                     "no %s traffic was recorded for %s; --monitor=%s records it", traffic->name,
                     call->overview.label, traffic->part);
}

static int choose(struct call *call, const struct traffic *traffic)
{
    int64_t rank = -1;
    int status = call_option_number(call, "rank", 0, MAX_WORLD_SIZE - 1, &rank);

    if (status || (status = call_need_detail(call)))
        return status;
    if ((traffic == &P2P && isnan(call->overview.p2p_bytes) && call->overview.worlds == 1) ||
        (traffic == &RMA && isnan(call->overview.rma_bytes) && call->overview.worlds == 1))
        return refuse_unrecorded(call, traffic);
    json_object_set_new(call->parameters, "kind", json_integer(traffic->kind));
    if (rank >= 0)
        json_object_set_new(call->parameters, "rank", json_integer(rank));
    return world_choose_comms(call);
}

static int run(struct call *call)
{
    bool rma = call_option(call, "rma"), internal = call_option(call, "internal");
    bool nodes = call_option_is(call, "by", "node"),
         switches = call_option_is(call, "by", "switch");
    const struct view *view = switches ? &by_switch : nodes ? &by_node : &by_rank;
    bool narrowed = call_option(call, "comm") || call_option(call, "rank");
    const struct traffic *traffic = rma ? &RMA : internal ? &INTERNAL : &P2P;
    struct table *table;

    if (rma && internal)
        return call_fail(call, STATUS_USAGE, "choose one of --rma and --internal");
    if (view != &by_rank && narrowed)
        return call_fail(call, STATUS_USAGE, "--comm and --rank do not go with --by=%s",
                         call_option(call, "by"));
    int status = choose(call, traffic);
    if (!status && nodes && isnan(call->overview.nodes))
        return call_fail(call, STATUS_NO_DATA,
                         "%s does not say where its ranks ran; leave out --by=node",
                         call->overview.label);
    if (!status && switches)
        status = switches_need(call, call->overview.label, &(struct switch_coverage){ 0 });
    else if (!status && !narrowed && table_is_default(call) && terminal_takes_charts())
        status = heatmap_show(call, nodes, traffic->name);
    if (status || (status = table_open(call, view, &table)) || (status = table_fill(call, table)))
        return status;
    return internal && !narrowed && !table_row_count(table) ? refuse_unrecorded(call, traffic) : 0;
}

const struct command command_peers = {
    .name = "peers",
    .summary = "who sent how much to whom",
    .question = ASKS_NETWORK,
    .description =
        "Shows point-to-point traffic for each pair of world ranks, nodes or switches. On a "
        "terminal a heat map comes first. Without -j or another filter, shows your "
        "last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "by", 0, "rank|node|switch", "pairs of ranks (the default), nodes or leaf switches" },
            { "rma", 0, NULL, "one-sided traffic, in the direction that the bytes moved" },
            { "internal", 0, NULL, "the library's own messages; needs --monitor=ompi" },
            OPTION_COMM,
            { "rank", 0, "N", "only what this rank sent or was sent" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct peers -j 4711 --by=node", "Traffic between nodes." },
            { "mpiacct peers -j 4711 --csv >matrix.csv", "The whole matrix, for a spreadsheet." },
            { 0 },
        },
    .views = (const struct view *const[]){ &by_rank, &by_node, &by_switch, NULL },
    .run = run,
};
