#include "collector/dumps/mpi/stuck.h"

#include <sys/param.h>

#include "collector/dumps/mpi/waits.h"
#include "collector/dumps/pulse.h"
#include "common/clock.h"
#include "common/operations.h"

enum {
    MOST_CALLS = 256,                /* of one rank's threads, so that no dump fills the bundle */
    LATE_PULSE_NS = 200 * NS_PER_MS, /* on a busy node */
};

static bool is_in_call(const struct dump_thread *thread)
{
    return thread->call & DUMP_IN_CALL && dump_current_of(thread);
}

uint64_t dump_call_start_ns(const struct dump_thread *thread)
{
    return is_in_call(thread) ? MAX(thread->current.start_ns, thread->seen_ns) : 0;
}

uint64_t dump_last_alive_ns(const struct bundle *bundle, const struct dump_records *records)
{
    const struct dump_header *header = records->header;
    const uint64_t now = clock_wall_ns();
    uint64_t alive_ns = header->alive_ns;

    if (alive_ns && bundle->step.end_ns == UNKNOWN &&
        now - alive_ns < pulse_interval_ns(now - header->start_ns) + LATE_PULSE_NS)
        alive_ns = now;
    EACH (thread, records->threads)
        alive_ns = MAX(alive_ns, dump_call_start_ns(*thread));
    return alive_ns;
}

static int by_comm_and_op(const void *left_item, const void *right_item)
{
    const struct entered_count *left = left_item, *right = right_item;

    return left->comm != right->comm ? COMPARE(left->comm, right->comm)
                                     : COMPARE(left->op, right->op);
}

static void add_entered(struct arena *arena, struct stuck_calls *stuck,
                        const struct dump_records *records, const struct dump_op *calls)
{
    const ptrdiff_t comm = dump_find_comm(records, calls->comm);

    if (comm >= 0 && op_is_collective(calls->op))
        *LIST_ADD(arena, &stuck->entered) =
            (struct entered_count){ .comm = records->comms.items[comm]->id,
                                    .op = calls->op,
                                    .count = count_add(calls->calls, calls->paused_calls) };
}

static void count_entered(struct arena *arena, struct stuck_calls *stuck,
                          const struct dump_records *records)
{
    struct entered_count *sums;
    size_t kept = 0;

    EACH (op, records->ops)
        add_entered(arena, stuck, records, *op);
    EACH (thread, records->threads)
        if (is_in_call(*thread))
            add_entered(arena, stuck, records,
                        &(struct dump_op){ .comm = (*thread)->current.comm,
                                           .op = (*thread)->call & ~DUMP_IN_CALL,
                                           .calls = 1 });
    LIST_SORT(&stuck->entered, by_comm_and_op);
    sums = stuck->entered.items;
    EACH (entered, stuck->entered) {
        if (kept > 0 && by_comm_and_op(entered, &sums[kept - 1]) == 0)
            sums[kept - 1].count = count_add(sums[kept - 1].count, entered->count);
        else
            sums[kept++] = *entered;
    }
    stuck->entered.count = kept;
    stuck->knows_entered = true;
}

/* The larger of the means on that communicator and on all. */
static uint64_t usual_ns(const struct dump_records *records, uint32_t op, uint32_t comm)
{
    uint64_t time_here = 0, calls_here = 0, time = 0, calls = 0;

    EACH (item, records->ops) {
        const struct dump_op *record = *item;
        if (record->op != op)
            continue;
        time = count_add(time, record->time_ns);
        calls = count_add(calls, record->calls);
        time_here = count_add(time_here, record->comm == comm ? record->time_ns : 0);
        calls_here = count_add(calls_here, record->comm == comm ? record->calls : 0);
    }
    return dump_count(MAX(calls ? time / calls : 0, calls_here ? time_here / calls_here : 0));
}

static struct comm_record *comm_to_charge(struct rank_record *rank,
                                          const struct dump_records *records, uint32_t offset)
{
    const ptrdiff_t place = dump_find_comm(records, offset);

    if (place >= 0)
        return &rank->comms.items[place];
    EACH (comm, rank->comms)
        if (comm->kind == COMM_NONE)
            return comm;
    return NULL;
}

static void add_to_timeline(struct bundle *bundle, uint64_t start_ns, uint64_t end_ns,
                            uint32_t measured)
{
    struct timeline_point points[TIMELINE_MAX_POINTS];
    struct timeline part = { .points.items = points };

    while ((end_ns - start_ns) / (TIMELINE_BASE_NS << part.shift) + 2 > TIMELINE_MAX_POINTS)
        part.shift++;
    const uint64_t interval = TIMELINE_BASE_NS << part.shift;
    part.first = start_ns / interval;
    for (uint64_t from = part.first * interval; from < end_ns; from += interval)
        points[part.points.count++] = (struct timeline_point){
            .p2p_bytes = measured & MEASURED_P2P ? 0 : UNKNOWN,
            .coll_bytes = measured & MEASURED_COLL ? 0 : UNKNOWN,
            .rma_bytes = measured & MEASURED_RMA ? 0 : UNKNOWN,
            .mpi_ns = MIN(from + interval, end_ns) - MAX(from, start_ns),
        };
    timeline_add(&bundle->arena, &bundle->timeline, &part);
}

static void add_call(struct bundle *bundle, struct rank_record *rank,
                     const struct dump_records *records, const struct dump_thread *thread)
{
    const struct dump_header *header = records->header;
    const uint64_t end_ns = count_add(rank->start_ns, rank->wall_ns);
    const uint64_t start_ns = MAX(dump_call_start_ns(thread), rank->start_ns);
    struct stuck_call *call = LIST_ADD(&bundle->arena, &rank->stuck.calls);

    call->op = thread->call & ~DUMP_IN_CALL;
    const uint32_t offset = dump_add_waits(&bundle->arena, call, rank, records, &thread->current);
    struct comm_record *comm = comm_to_charge(rank, records, offset);
    call->comm = comm ? comm->id : WHOLE_WORLD_ID;
    call->usual_ns = usual_ns(records, call->op, offset);
    call->stuck_ns =
        header->alive_ns && end_ns != UNKNOWN ? end_ns - MIN(start_ns, end_ns) : UNKNOWN;
    /* They matter only to a deadlock, so a rank that was killed while at work leaves them out. */
    if (call == rank->stuck.calls.items && call->stuck_ns >= NS_PER_SECOND)
        dump_add_posted(&bundle->arena, call, rank, records);

    if (call->stuck_ns == UNKNOWN || !comm || !comm->measured || header->paused_since_ns)
        return;
    struct op_record *op = dump_op_record(&bundle->arena, comm, call->op);
    op->time_ns = count_add(op->time_ns, call->stuck_ns);
    op->stuck_ns = count_add(op->stuck_ns, call->stuck_ns);
    op->longest_ns = MAX(op->longest_ns, call->stuck_ns);
    if (call->stuck_ns > 0)
        add_to_timeline(bundle, start_ns, end_ns, comm->measured);
}

void dump_add_stuck(struct bundle *bundle, struct rank_record *rank,
                    const struct dump_records *records, const struct dump_thread *witness)
{
    const uint32_t doubts = DUMP_FOLDED | DUMP_LOST | DUMP_MIGRATED;

    if (rank->state == RANK_FINALIZED || !witness || !dump_current_of(witness))
        return;
    if (!(records->header->flags & doubts))
        count_entered(&bundle->arena, &rank->stuck, records);
    if (is_in_call(witness)) {
        rank->call_address = witness->current.caller;
        add_call(bundle, rank, records, witness);
    }
    EACH (thread, records->threads) {
        if (!is_in_call(*thread) || rank->stuck.calls.count == MOST_CALLS)
            rank->stuck.has_free_thread |= (*thread)->call != OP_NONE;
        else if (*thread != witness)
            add_call(bundle, rank, records, *thread);
    }
}
