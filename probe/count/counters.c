#include "probe/count/counters.h"

#include "common/operations.h"
#include "include/mpiacct.h"
#include "probe/count/rows.h"
#include "probe/count/store.h"

static const uint8_t patterns[OPERATION_COUNT] = {
#define OPERATION(constant, name, class, pattern, synchronising) pattern,
#include "common/operations.def"
#undef OPERATION
};

/* Takes the counts that have no room, so that no caller needs to test for them. */
static struct discarded {
    struct dump_op counter;
    struct dump_peer peer;
} * discarded;

bool counters_open(void)
{
    discarded = store_append(DUMP_DISCARDED, sizeof *discarded, NEED_TOTALS);
    if (discarded) {
        discarded->counter.comm = overflow_row.offset;
        discarded->peer.rank = DUMP_PEER_OTHER;
    }
    store_publish();
    return discarded;
}

static struct dump_op *append_counter(struct thread *thread, uint32_t row, uint32_t op,
                                      enum need need)
{
    if (!store_has_room(need))
        return NULL;

    store_lock();
    struct dump_op *counter = store_append(DUMP_OP, sizeof *counter, need);
    if (counter) {
        counter->comm = row;
        counter->op = op;
        store_publish();
        map_put(&thread->counters, counter_key(row, op), counter);
    }
    store_unlock();
    return counter;
}

struct dump_op *counter_add(struct thread *thread, uint32_t row, uint32_t op)
{
    const uint32_t overflow = overflow_row.offset;
    struct dump_op *counter = row == overflow ? NULL : append_counter(thread, row, op, NEED_ROW);

    if (!counter)
        counter = map_find(&thread->counters, counter_key(overflow, op));
    if (!counter)
        counter = append_counter(thread, overflow, op, NEED_TOTALS);
    return counter ? counter : &discarded->counter;
}

/* Rows are aligned, which leaves their low bits for the kind. */
static uint64_t peer_key(uint32_t row, uint32_t kind, uint32_t rank)
{
    return (uint64_t)rank << 32 | row | kind;
}

static struct dump_peer *append_peer(struct thread *thread, uint32_t row, uint32_t kind,
                                     uint32_t rank, enum need need)
{
    if (!store_has_room(need))
        return NULL;

    store_lock();
    if (thread->free_peer == thread->peers_end) {
        struct dump_peers *record = store_append(DUMP_PEERS, sizeof *record, need);
        thread->free_peer = record ? record->peers : NULL;
        thread->peers_end = record ? record->peers + DUMP_PEERS_PER_RECORD : NULL;
        store_publish();
    }
    struct dump_peer *peer = thread->free_peer;
    if (peer) {
        thread->free_peer++;
        peer->rank = rank;
        peer->kind = kind;
        __atomic_store_n(&peer->comm, row, __ATOMIC_RELEASE);
        map_put(&thread->peers, peer_key(row, kind, rank), peer);
    }
    store_unlock();
    return peer;
}

struct dump_peer *peer_of(struct thread *thread, uint32_t row, uint32_t kind, uint32_t rank)
{
    struct dump_peer *peer = map_find(&thread->peers, peer_key(row, kind, rank));

    if (!peer)
        peer = append_peer(thread, row, kind, rank, NEED_PEER);
    if (!peer)
        peer = map_find(&thread->peers, peer_key(row, kind, DUMP_PEER_OTHER));
    if (!peer)
        peer = append_peer(thread, row, kind, DUMP_PEER_OTHER, NEED_TOTALS);
    return peer ? peer : &discarded->peer;
}

static void add_collective(struct mpiacct_class *sum, const struct dump_op *counter)
{
    sum->bytes += PEEK(counter->logical_bytes);
    if (patterns[counter->op] != PATTERN_A2A) {
        sum->count += PEEK(counter->rooted);
        return;
    }
    for (int bin = 0; bin < DUMP_SIZE_BINS; bin++)
        sum->count += PEEK(counter->sizes[bin]);
}

void counters_sum(uint32_t row, struct mpiacct_counters *sums)
{
    const uint32_t used = __atomic_load_n(&store_header->used, __ATOMIC_ACQUIRE);
    struct mpiacct_class *const classes[] = {
        [PATTERN_O2A] = &sums->one_to_all,
        [PATTERN_A2O] = &sums->all_to_one,
        [PATTERN_A2A] = &sums->all_to_all,
    };

    *sums = (struct mpiacct_counters){ 0 };
    for (uint32_t offset = row; offset < used;) {
        const struct dump_record *record = store_at(offset);
        const struct dump_op *counter = store_at(offset);
        if (record->type == DUMP_OP && counter->comm == row && classes[patterns[counter->op]])
            add_collective(classes[patterns[counter->op]], counter);
        offset += record->size;
    }
}
