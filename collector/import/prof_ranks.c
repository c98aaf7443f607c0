/* Turns Open MPI's figures into a step's ranks. What the files do not say stays unknown. */
#include <stdlib.h>
#include <string.h>

#include "collector/import/prof.h"
#include "common/hash.h"
#include "common/operations.h"

static const enum operation_id class_operations[PROF_CLASSES] = { OP_ANY_O2A, OP_ANY_A2O,
                                                                  OP_ANY_A2A };

/* Every histogram counts a pair's E and I messages together. */
struct histograms {
    bool with_library; /* some pair has both, so the program's cannot be told apart */
    bool present, absent, miscounted;
};

struct traffic {
    uint64_t messages, bytes;
};

struct conversion {
    const struct prof *prof;
    struct bundle *step;
    struct histograms histograms;
    uint64_t *received; /* by world rank; NULL unless every rank is there */
};

/* One rank's D line. */
struct listing {
    const struct prof_comm *comm;
    size_t rank_index;
};

static struct traffic total(const struct prof_rank *rank, enum prof_tag tag)
{
    struct traffic sum = { 0, 0 };

    EACH (peer, rank->peers)
        if (peer->tag == tag) {
            sum.messages = count_add(sum.messages, peer->messages);
            sum.bytes = count_add(sum.bytes, peer->bytes);
        }
    return sum;
}

static void judge_histogram(struct histograms *verdict, const struct prof_peer *peer,
                            uint64_t messages)
{
    verdict->absent |= peer->binned == UNKNOWN;
    verdict->present |= peer->binned != UNKNOWN;
    verdict->miscounted |= peer->binned != UNKNOWN && peer->binned != messages;
}

static struct histograms judge_histograms(const struct prof *prof)
{
    struct histograms program = { 0 }, all = { 0 };

    EACH (rank, prof->ranks) {
        EACH (peer, (*rank)->peers) {
            if (peer->tag > PROF_INTERNAL)
                continue;
            bool external = peer->tag == PROF_EXTERNAL;
            const struct prof_peer *twin =
                prof_find_peer(*rank, external ? PROF_INTERNAL : PROF_EXTERNAL, peer->rank);
            uint64_t messages = count_add(peer->messages, twin ? twin->messages : 0);
            all.with_library |= twin != NULL;
            if (external)
                judge_histogram(&program, peer, messages);
            if (external || !twin)
                judge_histogram(&all, peer, messages);
            else
                all.miscounted |= peer->binned != UNKNOWN;
        }
    }
    return all.with_library ? all : program;
}

static const char *describe_histograms(struct histograms histograms)
{
    if (histograms.miscounted)
        return "message sizes are unknown, since the histograms do not add up";
    if (histograms.absent && histograms.present)
        return "message sizes cover only the lines that have a histogram";
    return NULL;
}

static struct op_record *add_op(struct bundle *step, struct comm_record *comm, enum operation_id id)
{
    struct op_record *op = LIST_ADD(&step->arena, &comm->ops);

    op->op = id;
    op->calls = op->transfers = op->sent_bytes = op->recv_bytes = op->time_ns = UNKNOWN;
    return op;
}

static void add_sizes(struct bundle *step, struct op_record *op, const struct prof_rank *rank,
                      bool with_library)
{
    uint64_t counts[SIZE_BINS] = { 0 };

    for (size_t index = 0; index <= with_library; index++)
        EACH (size, rank->sizes[index])
            counts[size->bin] = count_add(counts[size->bin], size->count);
    for (uint32_t bin = 0; bin < SIZE_BINS; bin++)
        if (counts[bin])
            *LIST_ADD(&step->arena, &op->sizes) = (struct size_count){ bin, counts[bin] };
}

static void add_messages(const struct conversion *conversion, const struct prof_rank *rank,
                         struct comm_record *comm)
{
    struct traffic sent = total(rank, PROF_EXTERNAL);
    struct op_record *op = add_op(conversion->step, comm, OP_ANY_P2P);

    op->transfers = sent.messages;
    op->sent_bytes = sent.bytes;
    if (conversion->received)
        op->recv_bytes = conversion->received[rank->rank];
    if (!conversion->histograms.present || conversion->histograms.miscounted)
        return;
    if (conversion->histograms.with_library) {
        op = add_op(conversion->step, comm, OP_ANY_MESSAGE);
        op->transfers = count_add(sent.messages, total(rank, PROF_INTERNAL).messages);
    }
    add_sizes(conversion->step, op, rank, conversion->histograms.with_library);
}

static void add_accesses(struct bundle *step, const struct prof_rank *rank,
                         struct comm_record *comm)
{
    struct traffic sent = total(rank, PROF_OSC_SENT), fetched = total(rank, PROF_OSC_RECEIVED);

    if (rank->has_headings || sent.messages || fetched.messages)
        comm->measured |= MEASURED_RMA;
    if (!sent.messages && !fetched.messages)
        return;
    struct op_record *op = add_op(step, comm, OP_ANY_RMA);
    op->calls = op->transfers = sent.messages > fetched.messages ? sent.messages : fetched.messages;
    op->sent_bytes = sent.bytes;
    op->recv_bytes = fetched.bytes;
}

static void add_peers(const struct conversion *conversion, const struct prof_rank *rank,
                      struct comm_record *comm)
{
    static const enum peer_kind kinds[] = {
        [PROF_EXTERNAL] = PEER_P2P,     [PROF_INTERNAL] = PEER_INTERNAL,
        [PROF_OSC_SENT] = PEER_RMA_PUT, [PROF_OSC_RECEIVED] = PEER_RMA_GET,
        [PROF_COLL] = PEER_COLL,
    };

    EACH (peer, rank->peers) {
        if (peer->tag == PROF_COLL && conversion->prof->coll_lines > PROF_MAX_COLL_LINES)
            continue;
        uint64_t messages = peer->messages;
        /* Open MPI also counts a one-sided get on the S line, for the request that it sends. */
        const struct prof_peer *gets =
            peer->tag == PROF_OSC_SENT ? prof_find_peer(rank, PROF_OSC_RECEIVED, peer->rank) : NULL;
        if (gets && gets->messages <= messages)
            messages -= gets->messages;
        if (messages || peer->bytes)
            *LIST_ADD(&conversion->step->arena, &comm->peers) =
                (struct peer_record){ peer->rank, kinds[peer->tag], messages, peer->bytes };
    }
}

static void add_rank(const struct conversion *conversion, const struct prof_rank *source)
{
    struct bundle *step = conversion->step;
    struct rank_record *rank = LIST_ADD(&step->arena, &step->ranks);

    *rank = (struct rank_record){
        .world = hash_add(0, step->step.start_ns),
        .world_size = conversion->prof->world_size,
        .rank = source->rank,
        .state = RANK_FINALIZED,
        .library = "Open MPI",
        .start_ns = step->step.start_ns,
        .wall_ns = UNKNOWN,
    };
    /* The lines about peers do not name a communicator. */
    struct comm_record *comm = LIST_ADD(&step->arena, &rank->comms);
    *comm = (struct comm_record){ .kind = COMM_NONE, .measured = MEASURED_P2P, .instances = 1 };
    add_messages(conversion, source, comm);
    add_accesses(step, source, comm);
    add_peers(conversion, source, comm);
}

static int compare_listings(const void *left_listing, const void *right_listing)
{
    const struct listing *left = left_listing, *right = right_listing;

    if (left->comm->key != right->comm->key)
        return COMPARE(left->comm->key, right->comm->key);
    if (left->comm->inter != right->comm->inter)
        return left->comm->inter - right->comm->inter;
    return COMPARE(left->rank_index, right->rank_index);
}

static void add_classes(struct prof_class sum[PROF_CLASSES], const struct prof_comm *comm)
{
    for (size_t index = 0; index < PROF_CLASSES; index++) {
        sum[index].bytes = count_add(sum[index].bytes, comm->classes[index].bytes);
        sum[index].count = count_add(sum[index].count, comm->classes[index].count);
    }
}

/* Only the root counts a rooted collective, but every member called it. */
static void add_collectives(struct bundle *step, struct comm_record *comm,
                            const struct prof_class *own, const struct prof_class *of_all_members)
{
    for (size_t index = 0; index < PROF_CLASSES; index++) {
        bool rooted = class_operations[index] != OP_ANY_A2A;
        uint64_t calls = own[index].count;
        if (rooted)
            calls = of_all_members ? of_all_members[index].count : UNKNOWN;
        if (!calls && !own[index].bytes)
            continue;
        struct op_record *op = add_op(step, comm, class_operations[index]);
        op->calls = op->transfers = calls;
        op->rooted = rooted ? own[index].count : 0;
        op->logical_bytes = own[index].bytes;
    }
}

static const char *copy_text(struct bundle *step, const char *text)
{
    return text ? arena_text(&step->arena, text, SIZE_MAX) : NULL;
}

/* A rank's communicators with one name and the same members cannot be told apart, so they fold. */
static void add_comm(struct bundle *step, const struct listing *first, const struct listing *end)
{
    const struct prof_comm *model = first->comm;
    const char *name = copy_text(step, model->name), *members = copy_text(step, model->members);
    struct prof_class all[PROF_CLASSES] = { 0 };
    size_t reporters = 0;

    for (const struct listing *listing = first; listing < end; listing++) {
        add_classes(all, listing->comm);
        reporters += listing == first || listing->rank_index != listing[-1].rank_index;
    }
    for (const struct listing *listing = first; listing < end;) {
        size_t rank_index = listing->rank_index;
        struct comm_record *comm = LIST_ADD(&step->arena, &step->ranks.items[rank_index].comms);
        struct prof_class own[PROF_CLASSES] = { 0 };
        *comm = (struct comm_record){
            .id = hash_add(model->key, model->inter),
            .kind = model->inter ? COMM_INTER : COMM_INTRA,
            .measured = MEASURED_COLL,
            .name = name,
            .named = name != NULL,
            .size = model->inter ? 0 : model->size,
            .members = listing == first && !model->inter ? members : NULL,
        };
        for (; listing < end && listing->rank_index == rank_index; listing++, comm->instances++)
            add_classes(own, listing->comm);
        add_collectives(step, comm, own, !model->inter && reporters == model->size ? all : NULL);
    }
}

static void add_comms(const struct prof *prof, struct bundle *step, struct arena *scratch)
{
    struct listing *listings = arena_alloc(scratch, prof->comm_lines, sizeof *listings);
    struct listing *end = listings;

    for (size_t index = 0; index < prof->ranks.count; index++)
        EACH (comm, prof->ranks.items[index]->comms)
            *end++ = (struct listing){ comm, index };
    qsort(listings, (size_t)(end - listings), sizeof *listings, compare_listings);
    for (struct listing *first = listings, *next = first; first < end; first = next) {
        while (next < end && next->comm->key == first->comm->key &&
               next->comm->inter == first->comm->inter)
            next++;
        add_comm(step, first, next);
    }
}

static uint64_t *sum_received(const struct prof *prof, struct arena *scratch)
{
    if (prof->ranks.count != prof->world_size)
        return NULL;
    uint64_t *received = arena_alloc(scratch, prof->world_size, sizeof *received);
    EACH (rank, prof->ranks) {
        EACH (peer, (*rank)->peers)
            if (peer->tag == PROF_EXTERNAL)
                received[peer->rank] = count_add(received[peer->rank], peer->bytes);
    }
    return received;
}

/* The C lines cover every communicator; the D lines lose some of those that were freed. */
static bool lacks_comms(const struct prof *prof)
{
    EACH (rank, prof->ranks) {
        uint64_t listed = 0;
        EACH (comm, (*rank)->comms)
            for (size_t index = 0; index < PROF_CLASSES; index++)
                listed = count_add(listed, comm->classes[index].bytes);
        if ((*rank)->coll_bytes > listed)
            return true;
    }
    return false;
}

static const char *describe_gaps(const struct conversion *conversion)
{
    const struct prof *prof = conversion->prof;
    const char *gaps[] = {
        prof->mixed ? "point-to-point figures include the library's own messages, as at level 1"
                    : NULL,
        prof->may_be_swapped ? "E lines are taken for the program's messages, but old releases "
                               "wrote those on I lines, in this order; if so, import with --swap"
                             : NULL,
        prof->world_size_guessed ? "the world is taken to end at the highest rank mentioned" : NULL,
        lacks_comms(prof) ? "some collectives were on communicators that the files do not list"
                          : NULL,
        describe_histograms(conversion->histograms),
    };
    const char *text = NULL;

    for (size_t index = 0; index < LENGTH(gaps); index++)
        if (gaps[index])
            text = text ? arena_printf(&conversion->step->arena, "%s; %s", text, gaps[index])
                        : gaps[index];
    return text;
}

void prof_to_ranks(const struct prof *prof, struct bundle *step)
{
    struct arena scratch = { 0 };
    struct conversion conversion = { prof, step, judge_histograms(prof),
                                     sum_received(prof, &scratch) };

    EACH (rank, prof->ranks)
        add_rank(&conversion, *rank);
    add_comms(prof, step, &scratch);
    if (step->ranks.count)
        step->ranks.items[0].caveat = describe_gaps(&conversion);
    arena_free(&scratch);
}
