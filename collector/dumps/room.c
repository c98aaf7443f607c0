#include "collector/dumps/room.h"

#include <stdalign.h>
#include <string.h>
#include <sys/param.h>

#include "collector/dumps/copy.h"
#include "common/dump/mpi.h"
#include "common/files.h"

/* Packing holds both copies at once. The gap between the two limits keeps it rare. */
enum { FULL_BYTES = CODEC_MAX_MEMORY / 2, PACKED_BYTES = FULL_BYTES / 8 * 7 };

_Static_assert((int)DUMP_OVERFLOW == COMM_OVERFLOW, "shed.c gives its row the id of the probe's");

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Looks ahead to the dumps that are still to be read. A rank too many here does no harm. */
static void list_local_ranks(struct room *room, struct arena *arena)
{
    DIR *listing = list_directory(room->directory);
    struct dump_header header;
    const char *name;

    for (size_t entries = 0; entries < DUMPS_MAX_ENTRIES && (name = next_name(listing)); entries++)
        if (has_suffix(name, DUMP_SUFFIX) &&
            dump_peek(room->directory, name, &header, sizeof header))
            *LIST_ADD(arena, &room->local_ranks) = header.rank;
    if (listing)
        closedir(listing);
    LIST_SORT(&room->local_ranks, by_value);
}

static bool is_elsewhere(const struct room *room, uint32_t rank)
{
    return rank != PEER_OTHER && room->local_ranks.count > 0 &&
           !bsearch(&rank, room->local_ranks.items, room->local_ranks.count, sizeof rank, by_value);
}

/* One peer stands for all on other nodes, which is all that bundle_finish needs to know of them. */
static void thin_peers(const struct room *room, struct comm_record *comm)
{
    struct peer_record *elsewhere = NULL;
    size_t kept = 0;

    EACH (peer, comm->peers) {
        if (peer->kind != PEER_P2P)
            continue;
        const bool is_off_node = is_elsewhere(room, peer->rank);
        if (is_off_node && elsewhere) {
            elsewhere->bytes = count_add(elsewhere->bytes, peer->bytes);
            continue;
        }
        if (is_off_node)
            elsewhere = &comm->peers.items[kept];
        comm->peers.items[kept++] = *peer;
    }
    comm->peers.count = kept;
}

static void shed(const struct room *room, struct bundle *bundle)
{
    if (room->level == SHED_NOTHING)
        return;
    EACH (rank, bundle->ranks) {
        rank_fold_comms(&bundle->comm_arena, rank, room->level);
        EACH (comm, rank->comms)
            thin_peers(room, comm);
    }
}

/* Moves data into the block, or only counts the bytes that this would take if there is none. */
struct packing {
    char *block;
    size_t bytes;
};

static const void *pack(struct packing *packing, const void *data, size_t size)
{
    if (size == 0)
        return NULL;
    if (packing->block)
        data = memcpy(packing->block + packing->bytes, data, size);
    packing->bytes += roundup(size, alignof(uint64_t));
    return data;
}

#define PACK_LIST(packing, list)                                                                   \
    ((list)->items = (void *)pack(packing, (list)->items, (list)->count * sizeof *(list)->items),  \
     (list)->capacity = (list)->count)

static void pack_text(struct packing *packing, const char **text)
{
    *text = pack(packing, *text, *text ? strlen(*text) + 1 : 0);
}

static size_t pack_comms(struct bundle *bundle, void *block)
{
    struct packing packing = { block, 0 };

    EACH (rank, bundle->ranks) {
        PACK_LIST(&packing, &rank->comms);
        EACH (comm, rank->comms) {
            pack_text(&packing, &comm->name);
            pack_text(&packing, &comm->members);
            PACK_LIST(&packing, &comm->peers);
            PACK_LIST(&packing, &comm->ops);
            EACH (op, comm->ops)
                PACK_LIST(&packing, &op->sizes);
        }
    }
    return packing.bytes;
}

void room_make(struct room *room, struct bundle *bundle)
{
    struct arena packed = { 0 };

    if (bundle->comm_arena.allocated <= FULL_BYTES)
        return;
    shed(room, bundle);
    while (pack_comms(bundle, NULL) > PACKED_BYTES && room->level < SHED_ALL_COMMS) {
        if (++room->level == SHED_DETAIL)
            list_local_ranks(room, &bundle->arena);
        shed(room, bundle);
    }
    pack_comms(bundle, arena_alloc(&packed, pack_comms(bundle, NULL), 1));
    arena_free(&bundle->comm_arena);
    bundle->comm_arena = packed;
}
