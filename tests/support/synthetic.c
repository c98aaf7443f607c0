#include "tests/support/synthetic.h"

#include <sys/param.h>

#include "common/bundle/totals.h"
#include "common/clock.h"
#include "common/launch.h"
#include "common/operations.h"
#include "tests/support/random.h"

enum { TIMELINE_SHIFT = 9 /* 8.6 s */, BCAST_BYTES = 4096, ALLTOALL_BYTES = 1024 };

struct maker {
    const struct synthetic *job;
    struct bundle *bundle;
    uint64_t random;
};

static const char *given_or(const char *given, const char *otherwise)
{
    return given ? given : otherwise;
}

static void start_bundle(const struct synthetic *job, enum bundle_kind kind, struct bundle *bundle)
{
    bundle_init(bundle, kind, ORIGIN_SLURM);
    bundle->cluster = "test";
    bundle->job_id = job->job_id;
    bundle->restart = job->restart;
    bundle->uid = job->uid;
    bundle->user = given_or(job->user, "user");
}

void synthetic_job(const struct synthetic *job, struct bundle *bundle)
{
    struct job_facts *facts = &bundle->job;

    start_bundle(job, BUNDLE_JOB, bundle);
    facts->final = true;
    facts->submit = facts->start = job->start;
    facts->end = job->start + SYNTHETIC_SECONDS;
    facts->name = given_or(job->name, "synthetic");
    facts->account = given_or(job->account, "physics");
    facts->partition = given_or(job->partition, "batch");
    facts->qos = "normal";
    facts->state = "COMPLETED";
    facts->exit_code = facts->exit_signal = 0;
    facts->nodes = job->nodes;
    facts->node_list = job->nodes > 1 ? arena_printf(&bundle->arena, "n[1-%u]", job->nodes) : "n1";
}

/* Within a tenth of the typical value. */
static uint64_t noisy(struct maker *maker, uint64_t typical)
{
    return typical - typical / 10 + random_below(&maker->random, typical / 5 + 1);
}

static struct comm_record *add_comm(struct maker *maker, struct rank_record *rank, uint64_t id,
                                    const char *name, uint32_t first, uint32_t size)
{
    struct arena *arena = &maker->bundle->arena;
    struct comm_record *comm = LIST_ADD(arena, &rank->comms);

    *comm = (struct comm_record){ .id = hash_add(0, id),
                                  .measured = MEASURED_ALL,
                                  .name = name,
                                  .named = true,
                                  .size = size,
                                  .instances = 1 };
    comm->members = size > 1 ? arena_printf(arena, "%u-%u", first, first + size - 1)
                             : arena_printf(arena, "%u", first);
    return comm;
}

/* The given figures are per call. */
static void add_op(struct maker *maker, struct comm_record *comm, uint64_t calls,
                   struct op_record each)
{
    struct op_record *op = LIST_ADD(&maker->bundle->arena, &comm->ops);
    uint64_t size = MAX(each.sent_bytes, each.recv_bytes);

    *op = (struct op_record){ .op = each.op,
                              .calls = calls,
                              .transfers = calls * each.transfers,
                              .rooted = calls * each.rooted,
                              .sent_bytes = calls * each.sent_bytes,
                              .recv_bytes = calls * each.recv_bytes,
                              .logical_bytes = calls * each.logical_bytes,
                              .time_ns = noisy(maker, calls * each.time_ns),
                              .time_estimated = each.time_ns < 1000 };
    if (op->transfers)
        *LIST_ADD(&maker->bundle->arena, &op->sizes) =
            (struct size_count){ (uint32_t)(64 - __builtin_clzll(size)), op->transfers };
}

static void add_halo(struct maker *maker, struct rank_record *rank)
{
    uint32_t size = rank->world_size;
    struct comm_record *halo =
        add_comm(maker, rank, 1, given_or(maker->job->halo_name, "halo"), 0, size);

    for (uint32_t distance = 1; distance <= 64 && 2 * distance < size; distance *= 8)
        for (int side = 0; side < 2; side++)
            *LIST_ADD(&maker->bundle->arena, &halo->peers) =
                (struct peer_record){ (rank->rank + (side ? distance : size - distance)) % size,
                                      PEER_P2P, SYNTHETIC_ROUNDS,
                                      (uint64_t)SYNTHETIC_ROUNDS * SYNTHETIC_HALO_BYTES };
    uint64_t messages = halo->peers.count * SYNTHETIC_ROUNDS;
    add_op(maker, halo, messages,
           (struct op_record){ OP_Isend, .transfers = 1, .sent_bytes = SYNTHETIC_HALO_BYTES,
                               .time_ns = 600 });
    add_op(maker, halo, messages,
           (struct op_record){ OP_Irecv, .recv_bytes = SYNTHETIC_HALO_BYTES, .time_ns = 200 });
    add_op(maker, halo, SYNTHETIC_ROUNDS, (struct op_record){ OP_Waitall, .time_ns = 20000000 });
}

static void add_collectives(struct maker *maker, struct rank_record *rank)
{
    uint64_t others = rank->world_size - 1, root = rank->rank == 0;
    struct comm_record *world = add_comm(maker, rank, 0, "MPI_COMM_WORLD", 0, rank->world_size);

    add_op(maker, world, SYNTHETIC_ROUNDS,
           (struct op_record){ OP_Allreduce, .transfers = 1, .sent_bytes = 8, .recv_bytes = 8,
                               .logical_bytes = 8 * others, .time_ns = 5000000 });
    add_op(maker, world, 1,
           (struct op_record){ OP_Bcast, .transfers = 1, .rooted = root,
                               .sent_bytes = root * BCAST_BYTES, .recv_bytes = !root * BCAST_BYTES,
                               .logical_bytes = root * BCAST_BYTES * others, .time_ns = 90000 });
    add_op(maker, world, 1, (struct op_record){ OP_Comm_split, .time_ns = 400000 });

    uint32_t first = rank->rank - rank->rank % SYNTHETIC_ROW_RANKS;
    uint32_t size = MIN(SYNTHETIC_ROW_RANKS, rank->world_size - first);
    uint64_t bytes = (uint64_t)ALLTOALL_BYTES * size;
    add_op(maker, add_comm(maker, rank, 2 + first, "row", first, size), SYNTHETIC_ROUNDS,
           (struct op_record){ OP_Alltoall, .transfers = 1, .sent_bytes = bytes,
                               .recv_bytes = bytes, .logical_bytes = bytes - ALLTOALL_BYTES,
                               .time_ns = 8000000 });
}

/* The part of a total that has accrued by a moment. */
static uint64_t accrued(const struct step_facts *step, uint64_t total, uint64_t moment_ns)
{
    uint64_t elapsed = MIN(MAX(moment_ns, step->start_ns), step->end_ns) - step->start_ns;

    return (uint64_t)((unsigned __int128)total * elapsed / (step->end_ns - step->start_ns));
}

static uint64_t share(const struct step_facts *step, uint64_t total, uint64_t slot)
{
    uint64_t interval = TIMELINE_BASE_NS << TIMELINE_SHIFT;

    return accrued(step, total, (slot + 1) * interval) - accrued(step, total, slot * interval);
}

/* Spreads the node's totals evenly, so that the timeline adds up to them. */
static void add_timeline(struct bundle *bundle)
{
    struct totals totals = { 0 };
    uint64_t interval = TIMELINE_BASE_NS << TIMELINE_SHIFT;
    uint64_t first = bundle->step.start_ns / interval;
    uint64_t count = bundle->step.end_ns / interval - first + 1;

    EACH (rank, bundle->ranks)
        totals_add_rank(&totals, rank);
    bundle->timeline = (struct timeline){ .shift = TIMELINE_SHIFT, .first = first };
    for (uint64_t i = 0; i < count; i++)
        *LIST_ADD(&bundle->arena, &bundle->timeline.points) = (struct timeline_point){
            .p2p_bytes = share(&bundle->step, total(&totals, TOTAL_P2P_BYTES), first + i),
            .coll_bytes = share(&bundle->step, total(&totals, TOTAL_COLL_BYTES), first + i),
            .mpi_ns = share(&bundle->step, total(&totals, TOTAL_TIME_NS), first + i),
        };
}

void synthetic_node(const struct synthetic *job, uint32_t node_index, struct bundle *bundle)
{
    struct maker maker = { job, bundle, hash_add(job->job_id, node_index) };
    struct step_facts *step = &bundle->step;
    uint32_t world_size = job->nodes * job->ranks_per_node;

    start_bundle(job, BUNDLE_STEP, bundle);
    *step = (struct step_facts){
        .id = job->step_id, .nodes = job->nodes, .tasks = world_size, .parts = MONITOR_DEFAULT
    };
    step->node = arena_printf(&bundle->arena, "n%u", node_index + 1);
    step->name = step->app = given_or(job->app, "stencil");
    step->start_ns = job->start * NS_PER_SECOND + random_below(&maker.random, NS_PER_MS);
    step->end_ns = (job->start + SYNTHETIC_SECONDS) * NS_PER_SECOND;
    for (uint32_t i = 0; i < job->ranks_per_node; i++) {
        struct rank_record *rank = LIST_ADD(&bundle->arena, &bundle->ranks);
        *rank = (struct rank_record){ .world = hash_add(job->job_id, job->step_id),
                                      .world_size = world_size,
                                      .rank = node_index * job->ranks_per_node + i,
                                      .local_size = job->ranks_per_node,
                                      .pid = 4000 + i,
                                      .last_op = OP_Allreduce,
                                      .app = step->app,
                                      .library = "Open MPI 4.1.4" };
        rank->start_ns = step->start_ns + random_below(&maker.random, NS_PER_MS);
        rank->wall_ns = step->end_ns - rank->start_ns;
        add_collectives(&maker, rank);
        add_halo(&maker, rank);
    }
    add_timeline(bundle);
    bundle_finish(bundle);
}

int load_and_free(struct store *store, struct bundle *bundle, struct error *err)
{
    struct bytes encoded;
    int status = bundle_encode(bundle, &encoded, err);

    if (status == 0 && store_load(store, encoded, err) != LOAD_STORED)
        status = -1;
    bundle_free(bundle);
    return status;
}

int synthetic_load(struct store *store, const struct synthetic *job, struct error *err)
{
    struct bundle bundle;

    for (uint32_t node = 0; node < job->nodes; node++) {
        synthetic_node(job, node, &bundle);
        if (load_and_free(store, &bundle, err) != 0)
            return -1;
    }
    synthetic_job(job, &bundle);
    return load_and_free(store, &bundle, err);
}
