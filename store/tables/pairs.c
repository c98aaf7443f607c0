/*
 * Peers summed over communicators. Sizes are kept by operation and not by peer, so a pair's sizes
 * are known only where each communicator has one peer, or one bin of sizes.
 */
#include <inttypes.h>
#include <stdio.h>

#include "common/operations.h"
#include "store/table.h"

/* The sizes of one communicator's point-to-point messages. */
struct spread {
    uint64_t counts[SIZE_BINS];
    uint64_t messages;
    size_t bins, last_bin;
};

struct share {
    struct peer_record peer;
    const struct spread *spread; /* NULL unless it accounts for every message */
};

static const struct spread *find_spread(struct arena *arena, const struct comm_record *comm)
{
    struct spread spread = { 0 };
    uint64_t sent = 0;

    EACH (op, comm->ops) {
        if (op_description(op)->class != CLASS_P2P || !op->transfers)
            continue;
        EACH (size, op->sizes) {
            spread.counts[size->bin] = count_add(spread.counts[size->bin], size->count);
            spread.messages = count_add(spread.messages, size->count);
        }
    }
    EACH (peer, comm->peers)
        if (peer->kind == PEER_P2P)
            sent = count_add(sent, peer->messages);
    if (!sent || sent == UNKNOWN || sent != spread.messages)
        return NULL;
    for (size_t bin = 0; bin < SIZE_BINS; bin++)
        if (spread.counts[bin]) {
            spread.bins++;
            spread.last_bin = bin;
        }
    struct spread *kept = arena_alloc(arena, 1, sizeof *kept);
    *kept = spread;
    return kept;
}

static bool add_sizes(uint64_t counts[SIZE_BINS], const struct share *share)
{
    const struct spread *spread = share->spread;

    if (spread && spread->bins == 1) {
        counts[spread->last_bin] += share->peer.messages;
        return true;
    }
    if (!spread || spread->messages != share->peer.messages)
        return !share->peer.messages;
    for (size_t bin = 0; bin < SIZE_BINS; bin++)
        counts[bin] += spread->counts[bin];
    return true;
}

static const char *format_sizes(struct arena *arena, const struct share *first,
                                const struct share *end)
{
    uint64_t counts[SIZE_BINS] = { 0 };
    char text[SIZE_BINS * sizeof "18446744073709551615,"], *cursor = text;

    for (const struct share *share = first; share < end; share++)
        if (!add_sizes(counts, share))
            return NULL;
    for (size_t bin = 0; bin < SIZE_BINS; bin++)
        cursor += sprintf(cursor, "%s%" PRIu64, bin ? "," : "", counts[bin]);
    return arena_text(arena, text, sizeof text);
}

static int by_pair(const void *left_share, const void *right_share)
{
    const struct peer_record *left = left_share, *right = right_share;

    return left->kind != right->kind ? COMPARE(left->kind, right->kind)
                                     : COMPARE(left->rank, right->rank);
}

static void fill_pair(struct table_rows *rows, const struct rank_record *rank,
                      const struct share *first, const struct share *end)
{
    uint64_t messages = 0, bytes = 0;

    for (const struct share *share = first; share < end; share++) {
        messages = count_add(messages, share->peer.messages);
        bytes = count_add(bytes, share->peer.bytes);
    }
    if (!messages && !bytes)
        return;
    bool has_sizes = first->peer.kind == PEER_P2P && messages != UNKNOWN;
    cell_count(rows, table_world_id(rows, rank));
    cell_count(rows, rank->rank);
    cell_count(rows, first->peer.rank == PEER_OTHER ? UNKNOWN : first->peer.rank);
    cell_count(rows, first->peer.kind);
    cell_count(rows, messages);
    cell_count(rows, bytes);
    cell_text(rows, has_sizes ? format_sizes(&rows->turn_arena, first, end) : NULL);
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    struct arena scratch = { 0 };
    LIST(struct share) shares = { 0 };

    EACH (comm, rank->comms) {
        const struct spread *spread = find_spread(&scratch, comm);
        EACH (peer, comm->peers)
            *LIST_ADD(&scratch, &shares) = (struct share){ *peer, spread };
    }
    LIST_SORT(&shares, by_pair);
    for (size_t first = 0, end = 0; first < shares.count; first = end) {
        while (end < shares.count && by_pair(&shares.items[first], &shares.items[end]) == 0)
            end++;
        fill_pair(rows, rank, &shares.items[first], &shares.items[end]);
    }
    arena_free(&scratch);
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    return table_fill_by_rank(rows, fill_rank);
}

/* As bundle_peers, but one row for each. sizes is the count in every bin, as "0,12,0,...". */
const struct bundle_table bundle_table_pairs = {
    "world, rank, peer, kind, messages, bytes, sizes",
    SECTION_PEERS,
    fill,
};
