#include "tests/support/synthetic_evidence.h"

#include <sys/param.h>

#include "common/bundle/phases.h"
#include "common/bundle/ports.h"
#include "common/bundle/regions.h"
#include "common/bundle/sites.h"
#include "common/bundle/topology.h"
#include "common/bundle/totals.h"
#include "common/bundle/usage.h"
#include "common/clock.h"
#include "common/operations.h"
#include "tests/support/random.h"

enum { PACKET_BYTES = 4096, REGION_BYTES = 1 << 20, HANG_TAG = 7 };
#define LINK_RATE UINT64_C(25000000000)

static uint64_t total_of(const struct rank_record *rank, enum total which)
{
    struct totals totals = { 0 };

    totals_add_rank(&totals, rank);
    return total(&totals, which);
}

static void add_usage(struct bundle *bundle, const struct rank_record *rank, uint64_t *random)
{
    struct usage_section *section = bundle_data(bundle, &data_kind_usage);
    const uint64_t wait_ns = random_below(random, rank->wall_ns / 1000 + 1);

    section->node_cpus = bundle->ranks.count;
    *LIST_ADD(&bundle->arena, &section->ranks) = (struct rank_usage){
        .pid = rank->pid,
        .start_ns = rank->start_ns,
        .total_cpu_ns = rank->wall_ns - wait_ns,
        .max_rss_bytes = (200000 + random_below(random, 20000)) << 10,
        .sampled_ns = rank->wall_ns,
        .cpu_ns = rank->wall_ns - wait_ns,
        .wait_ns = wait_ns,
        .all_wait_ns = wait_ns,
        .threads = 3,
        .busy_threads = 1,
        .cpus = arena_printf(&bundle->arena, "%u", rank->rank % rank->local_size),
        .has_verbs = true,
        .tcp = { .rtt_ns = UNKNOWN,
                 .least_rtt_ns = UNKNOWN,
                 .link_rate = UNKNOWN,
                 .delivery_rate = UNKNOWN },
        .settings = "OMPI_MCA_pml=ucx\nOMP_NUM_THREADS=1\nUCX_TLS=rc,sm",
    };
}

static void add_phases(struct bundle *bundle, const struct rank_record *rank, uint64_t *random)
{
    struct phases_section *section = bundle_data(bundle, &data_kind_phases);
    struct process_phases *process = LIST_ADD(&bundle->arena, &section->processes);
    const uint64_t mpi_ns = MIN(total_of(rank, TOTAL_TIME_NS), rank->wall_ns);
    const uint64_t useful = PHASE_WHOLE - mpi_ns * PHASE_WHOLE / rank->wall_ns;
    uint32_t shift = 0;

    while (rank->wall_ns / (TIMELINE_BASE_NS << shift) > TIMELINE_MAX_POINTS - 2)
        shift++;
    const uint64_t interval_ns = TIMELINE_BASE_NS << shift;
    *process = (struct process_phases){
        rank->pid, rank->start_ns,
        .phases = { .ranks = 1, .shift = shift, .first = rank->start_ns / interval_ns }
    };
    for (uint64_t i = 0; i < rank->wall_ns / interval_ns; i++)
        *LIST_ADD(&bundle->arena, &process->phases.points) =
            (struct phase_point){ (uint32_t)(useful - random_below(random, useful / 50 + 1)),
                                  rank->rank };
}

static void add_regions(struct bundle *bundle, const struct rank_record *rank)
{
    static const char *const names[SYNTHETIC_REGIONS] = { "assemble", "exchange", "output",
                                                          "solve" };
    struct regions_section *section = bundle_data(bundle, &data_kind_regions);
    struct process_regions *process = LIST_ADD(&bundle->arena, &section->processes);
    const uint64_t time_ns = rank->wall_ns / SYNTHETIC_REGIONS;
    const uint64_t mpi_ns = MIN(total_of(rank, TOTAL_TIME_NS) / SYNTHETIC_REGIONS, time_ns);

    *process = (struct process_regions){ rank->pid, rank->start_ns };
    for (size_t i = 0; i < SYNTHETIC_REGIONS; i++)
        *LIST_ADD(&bundle->arena, &process->regions) = (struct region_record){
            .name = names[i],
            .ranks = 1,
            .calls = SYNTHETIC_ROUNDS / SYNTHETIC_REGIONS,
            .time_ns = time_ns,
            .mpi_ns = mpi_ns,
            .p2p_msgs = total_of(rank, TOTAL_P2P_MSGS) / SYNTHETIC_REGIONS,
            .p2p_bytes = total_of(rank, TOTAL_P2P_BYTES) / SYNTHETIC_REGIONS,
            .coll_bytes = total_of(rank, TOTAL_COLL_BYTES) / SYNTHETIC_REGIONS,
            .longest_ns = time_ns,
            .most_useful_ns = time_ns - mpi_ns,
            .most_useful_rank = rank->rank,
        };
}

/* The cache fills at an even pace, and every later request is a hit. */
static void add_rcache(struct bundle *bundle, const struct rank_record *rank, bool is_troubled,
                       uint64_t *random)
{
    struct arena *arena = &bundle->arena;
    struct rcache_process *process = LIST_ADD(arena, &bundle_rcache(bundle)->processes);
    struct rcache_cache *cache = LIST_ADD(arena, &process->caches);
    const uint64_t regions = 40 + random_below(random, 20), bytes = regions * REGION_BYTES;
    struct rcache_series *series = &cache->series;

    *process = (struct rcache_process){ rank->pid,
                                        rank->rank,
                                        "1.16.0",
                                        .peak_pinned = bytes,
                                        .lock_limit = RCACHE_NO_LIMIT,
                                        .caches = process->caches };
    rcache_cache_init(cache, RCACHE_ACTIVE);
    cache->name = "ucp_rcache";
    cache->start_ms = rank->start_ns / NS_PER_MS;
    cache->lifetime_ms = rank->wall_ns / NS_PER_MS;
    *series = (struct rcache_series){ .interval_ms = MS_PER_SECOND };
    while ((cache->lifetime_ms / series->interval_ms >> series->shift) >= RCACHE_MAX_POINTS)
        series->shift++;
    series->first = cache->start_ms / series->interval_ms >> series->shift;
    const uint64_t points = (cache->lifetime_ms / series->interval_ms >> series->shift) + 1;
    for (uint64_t i = 1; i <= points; i++) {
        const uint64_t held = regions * i / points;
        cache->end = (struct rcache_point){ { [RCACHE_REGIONS] = held,
                                              [RCACHE_BYTES] = held * REGION_BYTES,
                                              [RCACHE_HITS] = SYNTHETIC_ROUNDS * i,
                                              [RCACHE_MISSES] = held } };
        *LIST_ADD(arena, &series->points) = cache->end;
    }
    for (size_t level = 0; level < RCACHE_LEVELS; level++) {
        cache->peaks[level] = cache->end.figures[level];
        cache->limits[level] = RCACHE_NO_LIMIT;
    }
    cache->failures = is_troubled;
    *LIST_ADD(arena, &cache->sizes) =
        (struct rcache_size){ REGION_BYTES, 2 * REGION_BYTES - 1, regions, regions };
}

/* The line's number is its offset too. */
static struct site_place place_at(struct arena *arena, uint32_t line)
{
    struct site_place place = { .build = "5ca1ab1e",
                                .path = "/opt/stencil/bin/stencil",
                                .offset = line,
                                .is_looked_up = true };

    *LIST_ADD(arena, &place.names) =
        (struct site_name){ line ? arena_printf(arena, "step_%u", line) : "main", "stencil.c",
                            line + 1 };
    place.key = site_place_key(&place);
    return place;
}

static uint64_t time_in(const struct rank_record *rank, uint32_t operation)
{
    uint64_t time_ns = 0;

    EACH (comm, rank->comms)
        EACH (op, comm->ops)
            time_ns += op->op == operation ? op->time_ns : 0;
    return time_ns;
}

/* Each operation that takes time is called from two lines, both below main. */
static void add_sites(struct bundle *bundle)
{
    static const uint32_t timed[] = { OP_Waitall, OP_Allreduce, OP_Alltoall, OP_Bcast };
    struct arena *arena = &bundle->arena;
    struct sites_section *section = bundle_data(bundle, &data_kind_sites);
    const struct site_place caller = place_at(arena, 0);

    *LIST_ADD(arena, &section->places) = caller;
    for (uint32_t i = 0; i < 2 * LENGTH(timed); i++) {
        const struct site_place place = place_at(arena, 10 * (i + 1));
        struct site_stack *stack = LIST_ADD(arena, &section->stacks);
        *LIST_ADD(arena, &section->places) = place;
        *stack = (struct site_stack){ .op = timed[i / 2],
                                      .depth = 2,
                                      .places = { place.key, caller.key } };
        EACH (rank, bundle->ranks) {
            stack->ns += time_in(rank, stack->op) / 2;
            *LIST_ADD(arena, &stack->ranks) = rank->rank;
            if (i == 0 && rank->state == RANK_IN_CALL)
                *LIST_ADD(arena, &section->stops) =
                    (struct site_stop){ rank->pid, rank->rank, place.key };
        }
    }
    LIST_SORT(&section->places, compare_site_keys);
}

/* The port carries all of the node's messages, as if no peer were local. */
static void add_port(struct bundle *bundle, bool is_troubled)
{
    struct ports_section *section = bundle_data(bundle, &data_kind_ports);
    struct port_record *port = LIST_ADD(&bundle->arena, &section->ports);

    *port = (struct port_record){ "mlx5_0:1", "InfiniBand", .rate = LINK_RATE };
    EACH (rank, bundle->ranks) {
        port->moved[PORT_SENT_BYTES] += total_of(rank, TOTAL_P2P_BYTES);
        port->moved[PORT_RECV_BYTES] += total_of(rank, TOTAL_P2P_RECV_BYTES);
    }
    port->moved[PORT_SENT_PACKETS] = port->moved[PORT_SENT_BYTES] / PACKET_BYTES;
    port->moved[PORT_RECV_PACKETS] = port->moved[PORT_RECV_BYTES] / PACKET_BYTES;
    port->moved[PORT_ERRORS] = is_troubled ? port->moved[PORT_SENT_PACKETS] / 1000 : 0;
    section->elapsed_ms = (bundle->step.end_ns - bundle->step.start_ns) / NS_PER_MS;
}

static void add_switches(struct bundle *bundle, uint32_t leaf_index)
{
    struct switch_path *path = bundle_data(bundle, &data_kind_topology);
    const char *leaf = arena_printf(&bundle->arena, "leaf%u", leaf_index);

    *LIST_ADD(&bundle->arena, &path->names) = "top";
    *LIST_ADD(&bundle->arena, &path->names) = leaf;
}

void synthetic_add_evidence(const struct synthetic *job, uint32_t node_index, struct bundle *bundle)
{
    uint64_t random = hash_add(job->step_id, node_index);

    EACH (rank, bundle->ranks) {
        add_usage(bundle, rank, &random);
        add_phases(bundle, rank, &random);
        add_regions(bundle, rank);
        add_rcache(bundle, rank, job->troubled, &random);
    }
    add_sites(bundle);
    add_port(bundle, job->troubled);
    add_switches(bundle, node_index / (job->leaf_nodes ? job->leaf_nodes : SYNTHETIC_LEAF_NODES));
}

void synthetic_add_hang(const struct synthetic *job, struct bundle *bundle)
{
    EACH (rank, bundle->ranks) {
        struct comm_record *world = rank->comms.items;
        struct stuck_call *call = LIST_ADD(&bundle->arena, &rank->stuck.calls);
        const uint64_t stuck_ns = rank->wall_ns / 4;
        const uint32_t peer = job->troubled ? WILDCARD : (rank->rank + 1) % rank->world_size;

        rank->state = RANK_IN_CALL;
        rank->last_op = OP_Recv;
        *LIST_ADD(&bundle->arena, &world->ops) =
            (struct op_record){ OP_Recv, .calls = 1, .time_ns = stuck_ns, .stuck_ns = stuck_ns };
        *call = (struct stuck_call){ OP_Recv, world->id, .stuck_ns = stuck_ns };
        *LIST_ADD(&bundle->arena, &call->waits) =
            (struct wait_record){ WAIT_RECEIVE, OP_Recv, world->id, .peer = peer, .tag = HANG_TAG };
    }
}
