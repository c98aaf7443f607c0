#include "report/placement/measured.h"

#include <sys/param.h>

#include "common/ranklist.h"
#include "store/remote/protocol.h"

/* What graph_from_flows can sum. */
#define MOST_BYTES (UINT64_C(1) << 62)

enum {
    /* METIS gets about so many flows of a dense matrix: each rank's heaviest. */
    MOST_FLOWS = 1 << 20,
    FEWEST_PEERS = 32,
    /* The figures then come from the source, which a larger job's maps of ranks would not reach. */
    MOST_THINNED_RANKS = MAX_PARAMETER_BYTES / (3 * sizeof "99999") - 4096,
};

struct loader {
    struct arena arena;
    struct measured_job *job;
    LIST(struct flow) flows;
    bool unknown;
    uint32_t ranks;
};

/*
 * What a rank sends to all others alike crosses between nodes wherever it is placed. So its flows
 * count only as far as they stand out from the mean of those that were left out.
 */
static void leave_out(struct loader *loader, uint32_t rank, uint64_t bytes)
{
    struct flow *end = loader->flows.items + loader->flows.count, *flow = end;

    while (flow > loader->flows.items && flow[-1].from == rank)
        flow--;
    const uint64_t mean = bytes / (uint64_t)MAX(1, (int64_t)loader->ranks - 1 - (end - flow));
    for (; flow < end; flow++)
        flow->bytes -= MIN(mean, flow->bytes);
    loader->job->bytes += bytes;
    loader->job->is_thinned = true;
}

static int add_flow(void *context, const struct row *row)
{
    struct loader *loader = context;
    struct measured_job *job = loader->job;
    const struct value *rank = row_value(row, "rank"), *peer = row_value(row, "peer");
    const struct value *bytes = row_value(row, "bytes");

    loader->unknown = bytes->type != VALUE_INTEGER ||
                      (uint64_t)bytes->integer >= MOST_BYTES - job->bytes - job->unplaced_bytes;
    if (loader->unknown)
        return 1;
    if (row_number(row, "left_out") > 0) {
        leave_out(loader, (uint32_t)rank->integer, (uint64_t)bytes->integer);
        return 0;
    }
    if (peer->type == VALUE_NULL) {
        job->unplaced_bytes += (uint64_t)bytes->integer;
        return 0;
    }
    job->bytes += (uint64_t)bytes->integer;
    *LIST_ADD(&loader->arena, &loader->flows) =
        (struct flow){ (uint32_t)rank->integer, (uint32_t)peer->integer, (uint64_t)bytes->integer };
    return 0;
}

static int load_graph(struct call *call, const struct world *world, struct measured_job *job)
{
    struct loader loader = { .job = job, .ranks = world->size };

    if (world->size <= MOST_THINNED_RANKS)
        json_object_set_new(call->parameters, "most_peers",
                            json_integer(MAX(MOST_FLOWS / world->size, FEWEST_PEERS)));
    int status = call_query(call, "placement_flows", add_flow, &loader);

    if (!status && loader.unknown)
        status = call_fail(call, STATUS_NO_DATA, "the bytes between some ranks of %s are not known",
                           call->overview.label);
    if (!status)
        job->graph =
            graph_from_flows(&call->arena, world->size, loader.flows.items, loader.flows.count);
    arena_free(&loader.arena);
    return status;
}

/* Leaves the job without hosts unless every rank is on exactly one. */
static void load_nodes(struct arena *arena, const struct world *world, struct measured_job *job)
{
    struct hosts hosts = { 0 };
    bool *placed = arena_alloc(arena, world->size, sizeof *placed);
    uint32_t count = 0;

    job->node_of = arena_alloc(arena, world->size, sizeof *job->node_of);
    EACH (node, world->nodes) {
        struct ranklist list = { 0 };
        if (ranklist_parse(arena, row_text(node, "rank_list"), world->size, &list) != 0)
            return;
        EACH (rank, list.ranks) {
            if (*rank >= world->size || placed[*rank])
                return;
            placed[*rank] = true;
            job->node_of[*rank] = (uint32_t)hosts.names.count;
            count++;
        }
        *LIST_ADD(arena, &hosts.names) = row_text(node, "node");
    }
    if (count == world->size)
        job->hosts = hosts;
}

int measured_job_load(struct call *call, const struct world *world, struct measured_job *job)
{
    *job = (struct measured_job){ 0 };
    if (world->recorded_ranks != world->size)
        return call_fail(call, STATUS_NO_DATA,
                         "placement needs every rank, and %s has %u of %u; use a complete run",
                         call->overview.label, world->recorded_ranks, world->size);
    load_nodes(&call->arena, world, job);

    int status = load_graph(call, world, job);
    if (!status && !job->bytes && call->overview.detail_dropped)
        return call_fail(call, STATUS_NO_DATA, "%s has no peers left, which placement goes by",
                         call->overview.label);
    if (!status && !job->bytes)
        return call_fail(call, STATUS_NO_DATA,
                         "%s has no recorded point-to-point bytes, which placement goes by",
                         call->overview.label);
    return status;
}

static void set_numbers(struct call *call, const char *name, const uint32_t *numbers, size_t count)
{
    char *text = arena_alloc(&call->arena, count + 1, sizeof "4294967295"), *end = text;

    for (size_t i = 0; i < count; i++)
        end += sprintf(end, "%u,", numbers[i]);
    json_object_set_new(call->parameters, name, json_string(text));
}

static struct crossing crossing_in(const struct graph *graph, const struct fabric *fabric,
                                   const uint32_t *node_of)
{
    return (struct crossing){ graph_offnode_bytes(graph, node_of),
                              partition_offswitch_bytes(graph, fabric, node_of) };
}

static struct crossing crossing_of(const struct row *row)
{
    return (struct crossing){ (uint64_t)row_value(row, "offnode_bytes")->integer,
                              (uint64_t)row_value(row, "offswitch_bytes")->integer };
}

int measured_job_compare(struct call *call, const struct measured_job *job,
                         const struct fabric *fabric, const uint32_t *moved_to,
                         struct crossing *before, struct crossing *after)
{
    struct rows sums = { 0 };

    if (!job->is_thinned) {
        *before = crossing_in(&job->graph, fabric, job->node_of);
        *after = crossing_in(&job->graph, fabric, moved_to);
        return 0;
    }
    set_numbers(call, "nodes_before", job->node_of, job->graph.ranks);
    set_numbers(call, "nodes_after", moved_to, job->graph.ranks);
    set_numbers(call, "leaves", fabric->leaf_of, fabric->leaves ? fabric->nodes : 0);
    const int status = call_fetch(call, "placement_crossing", &sums);
    if (status)
        return status;
    if (sums.count != 2)
        return call_fail(call, STATUS_NO_DATA, "the detail of %s has just been dropped",
                         call->overview.label);
    *before = crossing_of(&sums.items[0]);
    *after = crossing_of(&sums.items[1]);
    return 0;
}
