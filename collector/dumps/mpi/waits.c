#include "collector/dumps/mpi/waits.h"

#include <sys/param.h>

#include "common/operations.h"

struct reading {
    struct arena *arena;
    struct stuck_call *call;
    const struct rank_record *rank;
    const struct dump_records *records;
};

bool op_is_collective(uint32_t op)
{
    static const uint32_t others[] = {
        OP_Comm_dup,
        OP_Comm_split,
        OP_Comm_split_type,
        OP_Comm_create,
        OP_Cart_create,
        OP_Cart_sub,
        OP_Graph_create,
        OP_Dist_graph_create,
        OP_Win_create,
        OP_Win_allocate,
        OP_Win_fence,
        OP_Win_free,
        OP_File_open,
        OP_File_close,
        OP_File_read_all,
        OP_File_read_at_all,
        OP_File_write_all,
        OP_File_write_at_all,
        OP_Comm_dup_with_info,
        OP_Comm_idup,
        OP_Dist_graph_create_adjacent,
        OP_Win_allocate_shared,
        OP_Intercomm_merge,
    };

    for (size_t i = 0; i < LENGTH(others); i++)
        if (op == others[i])
            return true;
    return operations[op].class == CLASS_COLL;
}

/* NULL for the rows that mix communicators. */
static const struct comm_record *comm_at(const struct reading *reading, uint32_t offset)
{
    const ptrdiff_t place = dump_find_comm(reading->records, offset);
    const struct comm_record *comm = place < 0 ? NULL : &reading->rank->comms.items[place];

    return comm && (comm->kind == COMM_INTRA || comm->kind == COMM_INTER) ? comm : NULL;
}

static struct wait_record *add_wait(const struct reading *reading, enum wait_kind kind, uint32_t op,
                                    const struct comm_record *comm)
{
    struct wait_record *wait = LIST_ADD(reading->arena, &reading->call->waits);

    *wait = (struct wait_record){ .kind = kind,
                                  .op = op,
                                  .comm = comm ? comm->id : WHOLE_WORLD_ID,
                                  .peer = WILDCARD,
                                  .tag = WILDCARD,
                                  .most_bytes = UNKNOWN };
    return wait;
}

static uint64_t most_bytes_sent(const struct comm_record *comm, uint32_t op)
{
    uint64_t most = 0;

    EACH (record, comm->ops)
        if (record->op == op)
            EACH (size, record->sizes)
                most = MAX(most, UINT64_C(1) << MIN(size->bin, SIZE_BINS - 3));
    return most ? most : UNKNOWN;
}

static void add_message(const struct reading *reading, enum wait_kind kind, uint32_t op,
                        const struct comm_record *comm, struct dump_partner partner)
{
    const bool is_send = kind == WAIT_SEND || kind == WAIT_POSTED_SEND;
    const bool is_any = partner.rank == DUMP_PEER_ANY && !is_send;

    if (partner.rank == DUMP_PEER_NONE)
        return;
    if (!comm || (!is_any && partner.rank >= reading->rank->world_size)) {
        add_wait(reading, WAIT_UNKNOWN, op, comm);
        return;
    }
    struct wait_record *wait = add_wait(reading, kind, op, comm);
    wait->peer = is_any ? WILDCARD : partner.rank;
    wait->tag = partner.tag < 0 ? WILDCARD : (uint32_t)partner.tag;
    if (is_send)
        wait->most_bytes = most_bytes_sent(comm, op);
}

static uint64_t count_entered(const struct reading *reading, const struct comm_record *comm,
                              uint32_t op)
{
    EACH (entered, reading->rank->stuck.entered)
        if (comm && entered->comm == comm->id && entered->op == op)
            return entered->count;
    return 0;
}

/* An ordinal of 0 is unknown. */
static void add_collective(const struct reading *reading, uint32_t op,
                           const struct comm_record *comm, uint64_t ordinal)
{
    const bool is_known = comm && ordinal > 0 && ordinal <= count_entered(reading, comm, op);

    add_wait(reading, is_known ? WAIT_COLLECTIVE : WAIT_UNKNOWN, op, comm)->ordinal =
        is_known ? ordinal : 0;
}

static void add_request(const struct reading *reading, const struct dump_handle *handle)
{
    const struct comm_record *comm = comm_at(reading, handle->comm);
    const uint32_t op = handle->op < OPERATION_COUNT ? handle->op : OP_NONE;
    /* The handle has its place among one thread's calls, in 31 bits. */
    const bool has_ordinal = reading->rank->extra_threads == 0 && handle->partner.tag > 0 &&
                             count_entered(reading, comm, op) <= INT32_MAX;

    if (handle->kind == DUMP_HANDLE_SEND || handle->kind == DUMP_HANDLE_RECV)
        add_message(reading, handle->kind == DUMP_HANDLE_SEND ? WAIT_SEND : WAIT_RECEIVE, op, comm,
                    handle->partner);
    else if (handle->kind == DUMP_HANDLE_COLLECTIVE && has_ordinal)
        add_collective(reading, op, comm, (uint64_t)handle->partner.tag);
    else
        add_wait(reading, WAIT_UNKNOWN, op, comm);
}

/* Returns the communicator that all of them are on, or 0. */
static uint32_t add_requests(const struct reading *reading, const struct dump_current *current)
{
    uint32_t comm = 0;
    bool one_comm = true;

    for (uint32_t i = 0; i < MIN(current->request_count, DUMP_AWAITED); i++) {
        const uint64_t request = current->request_bytes == sizeof(uint32_t)
                                     ? current->requests.narrow[i]
                                     : current->requests.wide[i];
        const struct dump_handle *handle =
            dump_find_handle(reading->records, dump_request_key(request));
        if (!handle || handle->is_shared)
            continue;
        add_request(reading, handle);
        one_comm &= !comm || comm == handle->comm;
        comm = handle->comm;
    }
    if (current->request_count > DUMP_AWAITED)
        add_wait(reading, WAIT_UNLISTED, OP_NONE, NULL);
    /* Past the memory cap, a request without a record need not be a null one. */
    if (reading->records->header->flags & (DUMP_FOLDED | DUMP_LOST))
        add_wait(reading, WAIT_UNKNOWN, OP_NONE, NULL);
    return one_comm ? comm : 0;
}

uint32_t dump_add_waits(struct arena *arena, struct stuck_call *call,
                        const struct rank_record *rank, const struct dump_records *records,
                        const struct dump_current *current)
{
    const struct reading reading = { arena, call, rank, records };
    const struct comm_record *comm = comm_at(&reading, current->comm);
    uint32_t offset = current->comm;

    if (call->op == OP_Finalize) {
        add_wait(&reading, WAIT_COLLECTIVE, OP_Finalize, NULL)->ordinal = 1;
        return 0;
    }
    if (call->op == OP_Abort) {
        add_wait(&reading, WAIT_UNKNOWN, OP_Abort, NULL);
        return 0;
    }
    if (op_is_collective(call->op)) {
        add_collective(&reading, call->op, comm, count_entered(&reading, comm, call->op));
        return offset;
    }
    if (current->waits & DUMP_WAITS_FROM)
        add_message(&reading, WAIT_RECEIVE, call->op, comm, current->from);
    if (current->waits & DUMP_WAITS_TO)
        add_message(&reading, WAIT_SEND, call->op, comm, current->to);
    if (current->waits & DUMP_WAITS_REQUESTS)
        offset = add_requests(&reading, current);
    if (!call->waits.count)
        add_wait(&reading, WAIT_UNKNOWN, call->op, comm);
    return offset;
}

void dump_add_posted(struct arena *arena, struct stuck_call *call, const struct rank_record *rank,
                     const struct dump_records *records)
{
    const struct reading reading = { arena, call, rank, records };
    const size_t most = call->waits.count + DUMP_AWAITED;

    EACH (item, records->handles) {
        const struct dump_handle *handle = *item;
        const bool is_send = handle->kind == DUMP_HANDLE_SEND;
        const bool has_peer = handle->partner.rank < rank->world_size ||
                              (handle->partner.rank == DUMP_PEER_ANY && !is_send);
        if ((!is_send && handle->kind != DUMP_HANDLE_RECV) || !has_peer ||
            handle->op >= OPERATION_COUNT)
            continue;
        const struct comm_record *comm = comm_at(&reading, handle->comm);
        if (comm && call->waits.count < most)
            add_message(&reading, is_send ? WAIT_POSTED_SEND : WAIT_POSTED_RECEIVE, handle->op,
                        comm, handle->partner);
    }
}
