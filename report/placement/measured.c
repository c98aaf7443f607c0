#include "report/placement/measured.h"

#include "common/ranklist.h"

/* What graph_from_flows can sum. */
#define MOST_BYTES (UINT64_C(1) << 62)

struct loader {
    struct arena arena;
    struct measured_job *job;
    LIST(struct flow) flows;
    bool unknown;
};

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
    struct loader loader = { .job = job };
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
    if (!status && !job->bytes)
        return call_fail(call, STATUS_NO_DATA,
                         "%s has no recorded point-to-point bytes, which placement goes by",
                         call->overview.label);
    return status;
}
