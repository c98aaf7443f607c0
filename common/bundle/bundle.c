#include "common/bundle/bundle.h"

#include <string.h>

#include "common/hash.h"

void bundle_init(struct bundle *bundle, enum bundle_kind kind, enum origin origin)
{
    *bundle = (struct bundle){
        .kind = kind,
        .origin = origin,
        .job = { .submit = UNKNOWN,
                 .start = UNKNOWN,
                 .end = UNKNOWN,
                 .exit_code = UNKNOWN,
                 .exit_signal = UNKNOWN,
                 .nodes = UNKNOWN,
                 .array_job_id = UNKNOWN,
                 .array_task_id = UNKNOWN,
                 .het_job_id = UNKNOWN,
                 .het_offset = UNKNOWN,
                 .details = unknown_job_details },
        .step = { .nodes = UNKNOWN,
                  .tasks = UNKNOWN,
                  .end_ns = UNKNOWN,
                  .exit_code = UNKNOWN,
                  .exit_signal = UNKNOWN,
                  .details = unknown_step_details },
    };
}

void bundle_free(struct bundle *bundle)
{
    arena_free(&bundle->arena);
    arena_free(&bundle->comm_arena);
}

size_t bundle_world_ranks(const struct bundle *bundle, const struct rank_record *first)
{
    const struct rank_record *end = first;

    while (end < bundle->ranks.items + bundle->ranks.count && end->world == first->world)
        end++;
    return (size_t)(end - first);
}

static int by_world_rank_and_start(const void *left_item, const void *right_item)
{
    const struct rank_record *left = left_item, *right = right_item;

    if (left->world != right->world)
        return COMPARE(left->world, right->world);
    if (left->rank != right->rank)
        return COMPARE(left->rank, right->rank);
    return COMPARE(left->start_ns, right->start_ns);
}

/* When one launch runs programs in turn, the nth process to hold each rank is of the nth world. */
static void separate_worlds(struct bundle *bundle)
{
    uint64_t launch = 0, turn = 0;

    EACH (rank, bundle->ranks)
        rank->world = hash_add(rank->world, rank->world_size);
    LIST_SORT(&bundle->ranks, by_world_rank_and_start);
    EACH (rank, bundle->ranks) {
        bool repeats =
            rank > bundle->ranks.items && rank->world == launch && rank->rank == rank[-1].rank;
        turn = repeats ? turn + 1 : 0;
        launch = rank->world;
        rank->world = hash_add(launch, turn);
    }
    LIST_SORT(&bundle->ranks, by_world_rank_and_start);
}

static int find_rank(const void *wanted, const void *item)
{
    return COMPARE(*(const uint32_t *)wanted, ((const struct rank_record *)item)->rank);
}

uint64_t bytes_sent_to(const struct comm_record *comm, const struct rank_record *ranks,
                       size_t count)
{
    uint64_t bytes = 0;

    EACH (peer, comm->peers)
        if (peer->kind == PEER_P2P && bsearch(&peer->rank, ranks, count, sizeof *ranks, find_rank))
            bytes = count_add(bytes, peer->bytes);
    return bytes;
}

/* If a rank on this node left no record, any peer that is not listed could be that one. */
static uint64_t offnode_bytes(const struct comm_record *comm, const struct rank_record *local,
                              size_t count)
{
    bool all_listed =
        count == local->world_size || (local->local_size && count >= local->local_size);
    uint64_t sent = 0;

    EACH (peer, comm->peers) {
        if (peer->kind != PEER_P2P || !peer->bytes)
            continue;
        sent = count_add(sent, peer->rank == PEER_OTHER ? UNKNOWN : peer->bytes);
    }
    if (sent == UNKNOWN)
        return UNKNOWN;
    uint64_t elsewhere = sent - bytes_sent_to(comm, local, count);
    return all_listed || !elsewhere ? elsewhere : UNKNOWN;
}

void bundle_finish(struct bundle *bundle)
{
    separate_worlds(bundle);
    for (size_t first = 0, count; first < bundle->ranks.count; first += count) {
        struct rank_record *local = &bundle->ranks.items[first];
        count = bundle_world_ranks(bundle, local);
        for (size_t i = 0; i < count; i++)
            EACH (comm, local[i].comms)
                comm->offnode_bytes =
                    bundle->step.node ? offnode_bytes(comm, local, count) : UNKNOWN;
    }
    for (const struct data_kind *const *kind = data_kinds; *kind; kind++)
        if ((*kind)->merge && bundle_find(bundle, *kind))
            (*kind)->merge(bundle, bundle_data(bundle, *kind));
}

void bundle_drop_detail(struct bundle *bundle)
{
    EACH (rank, bundle->ranks)
        EACH (comm, rank->comms)
            comm->peers.count = 0;
    bundle->timeline = (struct timeline){ 0 };
    for (const struct data_kind *const *kind = data_kinds; *kind; kind++)
        if ((*kind)->drop_detail && bundle_find(bundle, *kind))
            (*kind)->drop_detail(bundle_data(bundle, *kind));
    bundle->step.detail_dropped = true;
}

void bundle_drop_figures(struct bundle *bundle)
{
    bundle->ranks.count = bundle->unread.count = bundle->catalogue.entries.count = 0;
    bundle->timeline = (struct timeline){ 0 };
    memset(bundle->data, 0, sizeof bundle->data);
}
