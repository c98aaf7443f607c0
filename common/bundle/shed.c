#include "common/bundle/shed.h"

#include <sys/param.h>

#include "common/hash.h"

enum { KEPT_COMMS = 32 };

static const char FOLDED[] = "a node's record was too large to keep whole, so some communicators "
                             "are in the (overflow) row; the totals are exact";

static void add_size(struct arena *arena, struct op_record *sum, const struct size_count *more)
{
    EACH (size, sum->sizes) {
        if (size->bin == more->bin) {
            size->count = count_add(size->count, more->count);
            return;
        }
    }
    *LIST_ADD(arena, &sum->sizes) = *more;
}

static void add_op(struct arena *arena, struct comm_record *overflow, const struct op_record *op)
{
    EACH (sum, overflow->ops) {
        if (sum->op != op->op)
            continue;
        sum->calls = count_add(sum->calls, op->calls);
        sum->transfers = count_add(sum->transfers, op->transfers);
        sum->rooted = count_add(sum->rooted, op->rooted);
        sum->sent_bytes = count_add(sum->sent_bytes, op->sent_bytes);
        sum->recv_bytes = count_add(sum->recv_bytes, op->recv_bytes);
        sum->logical_bytes = count_add(sum->logical_bytes, op->logical_bytes);
        sum->time_ns = count_add(sum->time_ns, op->time_ns);
        sum->stuck_ns = count_add(sum->stuck_ns, op->stuck_ns);
        sum->longest_ns = MAX(sum->longest_ns, op->longest_ns);
        sum->read_bytes = count_add(sum->read_bytes, op->read_bytes);
        sum->written_bytes = count_add(sum->written_bytes, op->written_bytes);
        sum->time_estimated |= op->time_estimated;
        EACH (size, op->sizes)
            add_size(arena, sum, size);
        return;
    }
    *LIST_ADD(arena, &overflow->ops) = *op;
}

static void add_comm(struct arena *arena, struct comm_record *overflow,
                     const struct comm_record *comm)
{
    overflow->instances = count_add(overflow->instances, comm->instances);
    overflow->offnode_bytes = count_add(overflow->offnode_bytes, comm->offnode_bytes);
    EACH (op, comm->ops)
        add_op(arena, overflow, op);
    EACH (peer, comm->peers)
        *LIST_ADD(arena, &overflow->peers) = *peer;
}

static int by_kind_and_rank(const void *left_item, const void *right_item)
{
    const struct peer_record *left = left_item, *right = right_item;

    if (left->kind != right->kind)
        return COMPARE(left->kind, right->kind);
    return COMPARE(left->rank, right->rank);
}

void comm_merge_peers(struct comm_record *comm)
{
    struct peer_record *last = NULL;

    LIST_SORT(&comm->peers, by_kind_and_rank);
    EACH (peer, comm->peers) {
        if (last && by_kind_and_rank(last, peer) == 0) {
            last->messages = count_add(last->messages, peer->messages);
            last->bytes = count_add(last->bytes, peer->bytes);
        } else {
            last = last ? last + 1 : comm->peers.items;
            *last = *peer;
        }
    }
    comm->peers.count = last ? (size_t)(last - comm->peers.items) + 1 : 0;
}

void rank_fold_comms(struct arena *arena, struct rank_record *rank, enum shedding level)
{
    const size_t spared = level == SHED_ALL_COMMS ? 0 : KEPT_COMMS;
    size_t kept = 0;

    if (level < SHED_LATER_COMMS || rank->comms.count <= spared + 1)
        return;
    /* The probe gives its own overflow row the same id, so that the two add up in reports. */
    struct comm_record overflow = { .id = hash_add(0, COMM_OVERFLOW),
                                    .kind = COMM_OVERFLOW,
                                    .measured = rank->comms.items->measured,
                                    .name = "(overflow)" };
    EACH (comm, rank->comms) {
        /* Rows that measured different things stay apart: in a sum, unknown would become zero. */
        bool stays =
            kept < spared || comm->kind == COMM_NONE || comm->measured != overflow.measured;
        if (stays && comm->id != overflow.id)
            rank->comms.items[kept++] = *comm;
        else
            add_comm(arena, &overflow, comm);
    }
    if (kept == rank->comms.count)
        return;
    comm_merge_peers(&overflow);
    rank->comms.items[kept] = overflow;
    rank->comms.count = kept + 1;
    if (!rank->caveat)
        rank->caveat = FOLDED;
}

void bundle_shed(struct bundle *bundle, enum shedding level)
{
    if (level == SHED_NOTHING)
        return;
    bundle_drop_detail(bundle);
    EACH (rank, bundle->ranks)
        rank_fold_comms(&bundle->arena, rank, level);
}
