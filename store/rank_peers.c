#include "store/rank_peers.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_PEERS = 32 };

void rank_peers_add(struct rank_peers *peers, const struct comm_record *comm, uint32_t kind)
{
    if (peers->count + comm->peers.count > peers->capacity) {
        peers->capacity = 2 * peers->capacity + comm->peers.count;
        struct peer_record *larger = arena_alloc(peers->arena, peers->capacity, sizeof *larger);
        peers->items =
            peers->count ? memcpy(larger, peers->items, peers->count * sizeof *larger) : larger;
        peers->spare = arena_alloc(peers->arena, peers->capacity, sizeof *larger);
    }
    EACH (peer, comm->peers)
        if (peer->kind == kind)
            peers->items[peers->count++] = *peer;
}

/* PEER_OTHER wraps round to 0. */
static uint32_t key_of(const struct peer_record *peer)
{
    return peer->rank + 1;
}

static int by_key(const void *left, const void *right)
{
    return COMPARE(key_of(left), key_of(right));
}

static void sort_by_digit(struct rank_peers *peers, int shift)
{
    struct peer_record *sorted = peers->spare;
    size_t starts[DIGITS + 1] = { 0 };

    EACH (peer, *peers)
        starts[(key_of(peer) >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    EACH (peer, *peers)
        sorted[starts[(key_of(peer) >> shift) % DIGITS]++] = *peer;
    peers->spare = peers->items;
    peers->items = sorted;
}

/* A radix sort, because qsort would take most of the time of a dense job's report. */
static void sort(struct rank_peers *peers)
{
    uint64_t bits = 0;

    if (peers->count <= FEW_PEERS) {
        LIST_SORT(peers, by_key);
        return;
    }
    EACH (peer, *peers)
        bits |= key_of(peer);
    for (int shift = 0; bits >> shift; shift += DIGIT_BITS)
        sort_by_digit(peers, shift);
}

void rank_peers_merge(struct rank_peers *peers)
{
    struct peer_record *last = NULL;

    sort(peers);
    EACH (peer, *peers) {
        if (last && last->rank == peer->rank) {
            last->messages = count_add(last->messages, peer->messages);
            last->bytes = count_add(last->bytes, peer->bytes);
        } else {
            last = last ? last + 1 : peers->items;
            *last = *peer;
        }
    }
    peers->count = last ? (size_t)(last - peers->items) + 1 : 0;
}
