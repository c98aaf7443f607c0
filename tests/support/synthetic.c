#include "tests/support/synthetic.h"

#include <string.h>
#include <sys/param.h>

#include "common/bundle/totals.h"
#include "common/clock.h"
#include "common/launch.h"
#include "common/operations.h"
#include "common/roster.h"
#include "tests/support/random.h"
#include "tests/support/synthetic_evidence.h"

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

static uint64_t step_seconds(const struct synthetic *job)
{
    return job->seconds ? job->seconds : SYNTHETIC_SECONDS;
}

static uint32_t size_bin(uint64_t bytes)
{
    return (uint32_t)(64 - __builtin_clzll(bytes));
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
    facts->end = job->start + MAX(job->steps, 1) * step_seconds(job);
    facts->name = given_or(job->name, "synthetic");
    facts->account = given_or(job->account, "physics");
    facts->partition = given_or(job->partition, "batch");
    facts->qos = "normal";
    facts->state = job->hung ? "TIMEOUT" : "COMPLETED";
    facts->exit_code = facts->exit_signal = 0;
    facts->nodes = job->nodes;
    facts->node_list = job->nodes > 1 ? arena_printf(&bundle->arena, "n[1-%u]", job->nodes) : "n1";
    if (job->array_job_id) {
        facts->array_job_id = job->array_job_id;
        facts->array_task_id = job->array_task_id;
    }
    if (job->evidence) {
        const size_t steps = job->steps ? job->steps : job->step_id + 1;
        facts->has_script = true;
        facts->roster_state = ROSTER_WHOLE;
        facts->roster = memset(arena_alloc(&bundle->arena, steps + 1, 1), ROSTER_MONITORED, steps);
    }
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
static struct op_record *add_op(struct maker *maker, struct comm_record *comm, uint64_t calls,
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
            (struct size_count){ size_bin(size), op->transfers };
    return op;
}

static bool is_heavy(const struct synthetic *job, uint32_t from, uint32_t to)
{
    const uint32_t size = job->nodes * job->ranks_per_node;

    return job->uneven && from != to && from == size / 3 && to == 2 * size / 3;
}

uint64_t synthetic_message_bytes(const struct synthetic *job, uint32_t from, uint32_t to)
{
    if (is_heavy(job, from, to))
        return (uint64_t)SYNTHETIC_HEAVY_TIMES * SYNTHETIC_HALO_BYTES;
    if (!job->uneven)
        return SYNTHETIC_HALO_BYTES;
    return SYNTHETIC_HALO_BYTES -
           8 * (hash_add(hash_add(0, from), to) % (SYNTHETIC_HALO_BYTES / 16));
}

/* What one rank does on "halo" in each round. */
struct exchange {
    struct comm_record *comm;
    uint64_t sent_bytes, receives, recv_bytes;
    uint64_t sizes[SIZE_BINS];
};

static void send_to(struct maker *maker, struct exchange *halo, uint32_t from, uint32_t to)
{
    const uint64_t bytes = synthetic_message_bytes(maker->job, from, to);

    *LIST_ADD(&maker->bundle->arena, &halo->comm->peers) =
        (struct peer_record){ to, PEER_P2P, SYNTHETIC_ROUNDS, SYNTHETIC_ROUNDS * bytes };
    halo->sent_bytes += bytes;
    halo->sizes[size_bin(bytes)]++;
}

static void receive_from(struct maker *maker, struct exchange *halo, uint32_t from, uint32_t to)
{
    halo->receives++;
    halo->recv_bytes += synthetic_message_bytes(maker->job, from, to);
}

static void exchange(struct maker *maker, struct exchange *halo, const struct rank_record *rank)
{
    const struct synthetic *job = maker->job;
    const uint32_t self = rank->rank, size = rank->world_size;
    const uint32_t from = size / 3, to = 2 * size / 3;
    bool lacks_heavy_pair = is_heavy(job, from, to) && (self == from || self == to);
    LIST(uint32_t) peers = { 0 };
    struct arena scratch = { 0 };

    for (uint32_t distance = 1; job->dense && distance < size; distance++)
        *LIST_ADD(&scratch, &peers) = (self + distance) % size;
    for (uint32_t distance = 1; !job->dense && distance <= 64 && 2 * distance < size; distance *= 8)
        for (int side = 0; side < 2; side++)
            *LIST_ADD(&scratch, &peers) = (self + (side ? distance : size - distance)) % size;
    EACH (peer, peers) {
        send_to(maker, halo, self, *peer);
        receive_from(maker, halo, *peer, self);
        lacks_heavy_pair &= *peer != from && *peer != to;
    }
    if (lacks_heavy_pair)
        (self == from ? send_to : receive_from)(maker, halo, from, to);
    arena_free(&scratch);
}

static void add_halo(struct maker *maker, struct rank_record *rank)
{
    const char *name = given_or(maker->job->halo_name, "halo");
    struct exchange halo = { add_comm(maker, rank, 1, name, 0, rank->world_size) };
    const uint64_t wait_ms = maker->job->uneven ? 10 + hash_add(0, rank->rank) % 31 : 20;

    exchange(maker, &halo, rank);
    struct op_record *sends = add_op(maker, halo.comm, halo.comm->peers.count * SYNTHETIC_ROUNDS,
                                     (struct op_record){ OP_Isend, .time_ns = 600 });
    sends->transfers = sends->calls;
    sends->sent_bytes = halo.sent_bytes * SYNTHETIC_ROUNDS;
    for (uint32_t bin = 0; bin < SIZE_BINS; bin++)
        if (halo.sizes[bin])
            *LIST_ADD(&maker->bundle->arena, &sends->sizes) =
                (struct size_count){ bin, halo.sizes[bin] * SYNTHETIC_ROUNDS };
    add_op(maker, halo.comm, halo.receives * SYNTHETIC_ROUNDS,
           (struct op_record){ OP_Irecv, .time_ns = 200 })
        ->recv_bytes = halo.recv_bytes * SYNTHETIC_ROUNDS;
    add_op(maker, halo.comm, SYNTHETIC_ROUNDS,
           (struct op_record){ OP_Waitall, .time_ns = wait_ms * NS_PER_MS });
}

/* Each has one 8-byte MPI_Allreduce. */
static void add_groups(struct maker *maker, struct rank_record *rank)
{
    const uint32_t first = rank->rank - rank->rank % SYNTHETIC_GROUP_RANKS;
    const uint32_t size = MIN(SYNTHETIC_GROUP_RANKS, rank->world_size - first);

    for (uint64_t i = 1; i <= maker->job->comms; i++) {
        const char *name = arena_printf(&maker->bundle->arena, "group%u", (unsigned)i);
        add_op(maker, add_comm(maker, rank, i << 32 | first, name, first, size), 1,
               (struct op_record){ OP_Allreduce, .transfers = 1, .sent_bytes = 8, .recv_bytes = 8,
                                   .logical_bytes = UINT64_C(8) * (size - 1), .time_ns = 20000 });
    }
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
    uint64_t start = job->start + (job->steps ? job->step_id * step_seconds(job) : 0);

    start_bundle(job, BUNDLE_STEP, bundle);
    step->id = job->step_id;
    step->nodes = job->nodes;
    step->tasks = world_size;
    step->parts = MONITOR_DEFAULT;
    step->exit_code = step->exit_signal = 0;
    step->node = arena_printf(&bundle->arena, "n%u", node_index + 1);
    step->name = step->app = given_or(job->app, "stencil");
    step->start_ns = start * NS_PER_SECOND + random_below(&maker.random, NS_PER_MS);
    step->end_ns = (start + step_seconds(job)) * NS_PER_SECOND;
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
        add_groups(&maker, rank);
    }
    if (job->hung)
        synthetic_add_hang(job, bundle);
    if (job->evidence)
        synthetic_add_evidence(job, node_index, bundle);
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

    for (uint32_t i = 0; i < MAX(job->steps, 1); i++) {
        struct synthetic step = *job;
        step.step_id = job->steps ? i : job->step_id;
        for (uint32_t node = 0; node < job->nodes; node++) {
            synthetic_node(&step, node, &bundle);
            if (load_and_free(store, &bundle, err) != 0)
                return -1;
        }
    }
    synthetic_job(job, &bundle);
    return load_and_free(store, &bundle, err);
}
