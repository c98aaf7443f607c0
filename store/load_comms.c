/* Sums each communicator over a node's ranks, and adds that to what other nodes have stored. */
#include <sys/param.h>

#include "common/bundle/totals.h"
#include "common/operations.h"
#include "store/load.h"
#include "store/statement.h"

struct member {
    const struct comm_record *comm;
    uint32_t rank;
    uint64_t mpi_ns; /* on any communicator */
};

struct comm_sum {
    struct comm_record comm;
    struct totals totals;
    uint64_t name_rank;
    uint64_t sync_least, sync_least_rank, sync_second;
    uint64_t members_mpi_ns, sync_least_mpi_ns;
};

struct op_sum {
    struct op_record op;
    uint64_t sizes[SIZE_BINS];
};

/* One node's sums for the operations of the communicator at hand. */
struct op_sums {
    struct op_sum of[OPERATION_LIMIT];
    bool used[OPERATION_LIMIT];
};

static int by_comm_and_rank(const void *left_item, const void *right_item)
{
    const struct member *left = left_item, *right = right_item;

    if (left->comm->id != right->comm->id)
        return COMPARE(left->comm->id, right->comm->id);
    return COMPARE(left->rank, right->rank);
}

/* Whatever order nodes report in, the lowest rank's name wins, and a given name over a made one. */
static uint64_t name_rank(const struct member *member)
{
    uint64_t worth = !member->comm->name ? 2 : !member->comm->named;

    return worth * MAX_WORLD_SIZE + member->rank;
}

/* A rank that never came to a collective has died or hangs, which does not make it a straggler. */
static void drop_stuck_sync(struct totals *totals, const struct comm_record *comm)
{
    uint64_t *sync_ns = &totals->sums[TOTAL_SYNC_NS];

    EACH (op, comm->ops)
        if (op_description(op)->synchronising && *sync_ns != UNKNOWN && op->stuck_ns <= *sync_ns)
            *sync_ns -= op->stuck_ns;
}

static void add_member(struct comm_sum *sum, const struct member *member)
{
    const struct comm_record *comm = member->comm;
    struct totals own = { 0 };

    if (name_rank(member) < sum->name_rank) {
        sum->name_rank = name_rank(member);
        sum->comm.name = comm->name;
    }
    if (!sum->comm.members)
        sum->comm.members = comm->members;
    if (comm->instances > sum->comm.instances)
        sum->comm.instances = comm->instances;
    totals_add_comm(&own, comm);
    drop_stuck_sync(&own, comm);
    totals_add(&sum->totals, &own);
    sum->members_mpi_ns = count_add(sum->members_mpi_ns, member->mpi_ns);

    uint64_t sync = total(&own, TOTAL_SYNC_NS);
    if (sync < sum->sync_least) {
        sum->sync_second = sum->sync_least;
        sum->sync_least = sync;
        sum->sync_least_rank = member->rank;
        sum->sync_least_mpi_ns = member->mpi_ns;
    } else if (sync < sum->sync_second) {
        sum->sync_second = sync;
    }
}

static int store_comm(const struct load *load, const struct part *part,
                      const struct member *members, size_t count, int64_t *id, struct error *err)
{
    static const char *const kinds[COMM_KINDS] = { "intra", "inter", "overflow", "none" };
    struct comm_sum sum = { *members->comm, .name_rank = UNKNOWN,        UNKNOWN, UNKNOWN,
                            UNKNOWN,        .sync_least_mpi_ns = UNKNOWN };

    for (size_t i = 0; i < count; i++)
        add_member(&sum, &members[i]);
    /* These rows mix communicators, so their ranks did not wait for each other. */
    if (sum.comm.kind == COMM_OVERFLOW || sum.comm.kind == COMM_NONE)
        sum.totals.sums[TOTAL_SYNC_NS] = sum.sync_least = sum.sync_least_rank = sum.sync_second =
            UNKNOWN;

    const struct totals *totals = &sum.totals;
    struct value part_id = sql_integer(part->id), key = sql_integer((int64_t)sum.comm.id);
    if (sql_run(
            load->store, "load/add_comm.sql",
            SQL_BIND(
                { ":part", part_id }, { ":key", key }, { ":kind", sql_text(kinds[sum.comm.kind]) },
                { ":name", sql_text(sum.comm.name) }, { ":name_rank", sql_count(sum.name_rank) },
                { ":size", sql_count(sum.comm.size ? sum.comm.size : UNKNOWN) },
                { ":members", sql_text(sum.comm.members) },
                { ":instances", sql_count(sum.comm.instances) }, { ":ranks", sql_count(count) },
                { ":p2p_msgs", sql_count(total(totals, TOTAL_P2P_MSGS)) },
                { ":p2p_bytes", sql_count(total(totals, TOTAL_P2P_BYTES)) },
                { ":offnode_bytes", sql_count(total(totals, TOTAL_OFFNODE_BYTES)) },
                { ":coll_calls", sql_count(total(totals, TOTAL_COLL_CALLS)) },
                { ":coll_bytes", sql_count(total(totals, TOTAL_COLL_BYTES)) },
                { ":o2a_bytes", sql_count(total(totals, TOTAL_O2A_BYTES)) },
                { ":a2o_bytes", sql_count(total(totals, TOTAL_A2O_BYTES)) },
                { ":a2a_bytes", sql_count(total(totals, TOTAL_A2A_BYTES)) },
                { ":rma_bytes", sql_count(total_rma_bytes(totals)) },
                { ":time", sql_seconds(total(totals, TOTAL_TIME_NS)) },
                { ":estimated_time", sql_seconds(total(totals, TOTAL_ESTIMATED_NS)) },
                { ":sync_time", sql_seconds(total(totals, TOTAL_SYNC_NS)) },
                { ":sync_least", sql_seconds(sum.sync_least) },
                { ":sync_least_rank", sql_count(sum.sync_least_rank) },
                { ":sync_second", sql_seconds(sum.sync_second) },
                { ":members_mpi_time", sql_seconds(sum.members_mpi_ns) },
                { ":sync_least_mpi_time", sql_seconds(sum.sync_least_mpi_ns) }),
            err) != 0)
        return -1;
    return sql_find(load->store, "load/find_comm.sql",
                    SQL_BIND({ ":part", part_id }, { ":key", key }), id, err);
}

static void add_op(struct op_sums *sums, const struct comm_record *comm, const struct op_record *op)
{
    struct op_sum *sum = &sums->of[op->op];

    if (!sums->used[op->op])
        *sum = (struct op_sum){ .op.op = op->op };
    sums->used[op->op] = true;
    sum->op.calls = count_add(sum->op.calls, op->calls);
    sum->op.transfers = count_add(sum->op.transfers, op->transfers);
    sum->op.sent_bytes = count_add(sum->op.sent_bytes, op->sent_bytes);
    sum->op.recv_bytes = count_add(sum->op.recv_bytes, op->recv_bytes);
    sum->op.time_ns =
        count_add(sum->op.time_ns, comm->measured & MEASURED_TIME ? op->time_ns : UNKNOWN);
    sum->op.time_estimated |= op->time_estimated;
    sum->op.longest_ns = MAX(sum->op.longest_ns, op->longest_ns);
    sum->op.stuck_ns = count_add(sum->op.stuck_ns, op->stuck_ns);
    sum->op.read_bytes = count_add(sum->op.read_bytes, op->read_bytes);
    sum->op.written_bytes = count_add(sum->op.written_bytes, op->written_bytes);
    EACH (size, op->sizes)
        sum->sizes[size->bin] = count_add(sum->sizes[size->bin], size->count);
}

static int store_op(struct store *store, int64_t comm, const struct op_sum *sum, struct error *err)
{
    const struct op_record *op = &sum->op;

    if (sql_run(store, "load/add_comm_op.sql",
                SQL_BIND({ ":comm", sql_integer(comm) }, { ":op", sql_integer(op->op) },
                         { ":calls", sql_count(op->calls) },
                         { ":transfers", sql_count(op->transfers) },
                         { ":sent_bytes", sql_count(op->sent_bytes) },
                         { ":recv_bytes", sql_count(op->recv_bytes) },
                         { ":time", sql_seconds(op->time_ns) },
                         { ":estimated", sql_integer(op->time_estimated) },
                         { ":longest", sql_seconds(op->longest_ns) },
                         { ":stuck_time", sql_seconds(op->stuck_ns) },
                         { ":read_bytes", sql_count(op->read_bytes) },
                         { ":written_bytes", sql_count(op->written_bytes) }),
                err) != 0)
        return -1;
    for (int bin = 0; bin < SIZE_BINS; bin++)
        if (sum->sizes[bin] &&
            sql_run(store, "load/add_comm_size.sql",
                    SQL_BIND({ ":comm", sql_integer(comm) }, { ":op", sql_integer(op->op) },
                             { ":bin", sql_integer(bin) },
                             { ":count", sql_count(sum->sizes[bin]) }),
                    err) != 0)
            return -1;
    return 0;
}

static int load_comm(const struct load *load, const struct part *part, const struct member *members,
                     size_t count, struct op_sums *sums, struct error *err)
{
    size_t op_records = 0;
    int64_t id;

    memset(sums->used, 0, sizeof sums->used);
    for (size_t i = 0; i < count; i++) {
        op_records += members[i].comm->ops.count;
        EACH (op, members[i].comm->ops)
            add_op(sums, members[i].comm, op);
    }
    /* If it has members on other nodes they may have used it, and only these know its name. */
    if (op_records == 0 && members->comm->size <= count)
        return 0;
    if (store_comm(load, part, members, count, &id, err) != 0)
        return -1;
    for (int op = 0; op < OPERATION_LIMIT; op++)
        if (sums->used[op] && store_op(load->store, id, &sums->of[op], err) != 0)
            return -1;
    return 0;
}

int load_comms(const struct load *load, const struct part *part, struct error *err)
{
    struct arena arena = { 0 };
    struct op_sums *sums = calloc(1, sizeof *sums);
    LIST(struct member) members = { 0 };
    int status = 0;

    if (!sums)
        return fail(err, "out of memory");
    for (const struct rank_record *rank = part->ranks; rank < part->ranks + part->count; rank++) {
        struct totals own = { 0 };
        totals_add_rank(&own, rank);
        EACH (comm, rank->comms)
            *LIST_ADD(&arena, &members) =
                (struct member){ comm, rank->rank, total(&own, TOTAL_TIME_NS) };
    }
    LIST_SORT(&members, by_comm_and_rank);
    for (size_t first = 0, end = 0; first < members.count && status == 0; first = end) {
        while (end < members.count && members.items[end].comm->id == members.items[first].comm->id)
            end++;
        status = load_comm(load, part, &members.items[first], end - first, sums, err);
    }
    free(sums);
    arena_free(&arena);
    return status;
}
