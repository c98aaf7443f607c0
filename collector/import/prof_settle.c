/* Checks that the ranks that were read are whole and belong to one run. */
#include <stdlib.h>
#include <string.h>

#include "collector/import/prof.h"

static int compare_peers(const void *left_peer, const void *right_peer)
{
    const struct prof_peer *left = left_peer, *right = right_peer;

    return left->tag != right->tag ? COMPARE(left->tag, right->tag)
                                   : COMPARE(left->rank, right->rank);
}

static int compare_rank_pointers(const void *left_rank, const void *right_rank)
{
    const struct prof_rank *const *left = left_rank, *const *right = right_rank;

    return COMPARE((*left)->rank, (*right)->rank);
}

const struct prof_peer *prof_find_peer(const struct prof_rank *rank, enum prof_tag tag,
                                       uint32_t peer)
{
    struct prof_peer key = { .tag = tag, .rank = peer };

    if (!rank->peers.count)
        return NULL;
    return bsearch(&key, rank->peers.items, rank->peers.count, sizeof key, compare_peers);
}

static struct place place_of(const struct prof_rank *rank, size_t line)
{
    return (struct place){ rank->place.file, line };
}

static int sort_peers(struct prof_rank *rank, struct error *err)
{
    struct prof_peer *peers = rank->peers.items;

    if (!peers)
        return 0;
    qsort(peers, rank->peers.count, sizeof *peers, compare_peers);
    for (const struct prof_peer *peer = peers + 1; peer < peers + rank->peers.count; peer++) {
        if (compare_peers(peer - 1, peer))
            continue;
        bool in_order = peer[-1].line < peer->line;
        return fail_at(err, place_of(rank, peer[in_order ? 0 : -1].line),
                       "line %zu already has \"%s %u %u\"; import each run or phase on its own",
                       peer[in_order ? -1 : 0].line, prof_tag_names[peer->tag], rank->rank,
                       peer->rank);
    }
    return 0;
}

static bool has_tag(const struct prof_rank *rank, enum prof_tag tag)
{
    if (tag == PROF_COLL)
        return rank->has_coll;
    EACH (peer, rank->peers)
        if (peer->tag == tag)
            return true;
    return false;
}

static const struct prof_comm *find_comm(const struct prof_rank *rank, const char *name)
{
    EACH (comm, rank->comms)
        if (comm->name && strcasecmp(comm->name, name) == 0)
            return comm;
    return NULL;
}

static bool has_comm_of_size(const struct prof_rank *rank, uint32_t size)
{
    EACH (comm, rank->comms)
        if (comm->size == size && !comm->inter)
            return true;
    return false;
}

/* Returns the highest rank that this one's lines mention, and sets the place of that line. */
static uint32_t highest_mentioned(const struct prof_rank *rank, struct place *place)
{
    uint32_t highest = rank->rank;

    *place = rank->place;
    EACH (peer, rank->peers)
        if (peer->rank > highest) {
            highest = peer->rank;
            place->line = peer->line;
        }
    EACH (comm, rank->comms)
        if (comm->highest_member > highest) {
            highest = comm->highest_member;
            place->line = comm->line;
        }
    return highest;
}

static int read_world_size(struct prof *prof, struct error *err)
{
    const char *source = "--ranks";

    EACH (rank, prof->ranks) {
        const struct prof_comm *world = find_comm(*rank, "MPI_COMM_WORLD");
        if (!world || world->size == prof->world_size)
            continue;
        if (prof->world_size)
            return fail_at(err, place_of(*rank, world->line),
                           "the world has %u ranks here, but %u by %s; import each run on its own",
                           world->size, prof->world_size, source);
        prof->world_size = world->size;
        source = (*rank)->place.file;
    }
    return 0;
}

static int settle_world_size(struct prof *prof, struct error *err)
{
    if (read_world_size(prof, err))
        return -1;
    uint32_t stated = prof->world_size;
    EACH (rank, prof->ranks) {
        struct place place;
        uint32_t highest = highest_mentioned(*rank, &place);
        if (stated && highest >= stated)
            return fail_at(err, place, "there is no rank %u in a world of %u ranks", highest,
                           stated);
        if (highest >= prof->world_size)
            prof->world_size = highest + 1;
        /* A program may rename the world, but it is listed all the same. */
        prof->world_size_guessed |= !stated && !(*rank)->comms.count;
    }
    return 0;
}

/*
 * Detects a truncated file. There is no end marker, but if one rank lists MPI_COMM_WORLD and
 * MPI_COMM_SELF, all must.
 */
static int check_whole(const struct prof *prof, struct error *err)
{
    bool any_lists_comms = false, any_lists_self = false;

    EACH (rank, prof->ranks) {
        any_lists_comms |= (*rank)->comms.count || has_tag(*rank, PROF_COLL);
        any_lists_self |= find_comm(*rank, "MPI_COMM_SELF") != NULL;
    }
    EACH (rank, prof->ranks) {
        bool lacks_world = any_lists_comms && !has_comm_of_size(*rank, prof->world_size);
        bool lacks_self = any_lists_self && !has_comm_of_size(*rank, 1);
        if ((*rank)->has_headings && (lacks_world || lacks_self))
            return fail_at(err, place_of(*rank, (*rank)->last_line),
                           "the file is cut off: rank %u has no D line for %s", (*rank)->rank,
                           lacks_world ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    }
    return 0;
}

/*
 * Whether the E lines include the library's messages: the rank ran all-to-all collectives, which
 * must send some, yet has no I lines.
 */
static bool hides_library_messages(const struct prof_rank *rank)
{
    if (has_tag(rank, PROF_INTERNAL) || !has_tag(rank, PROF_EXTERNAL) || !has_tag(rank, PROF_COLL))
        return false;
    EACH (comm, rank->comms)
        if (comm->size > 1 && comm->classes[PROF_A2A - PROF_O2A].count)
            return true;
    return false;
}

static const struct prof_rank *find_with_tag(const struct prof *prof, enum prof_tag tag)
{
    EACH (rank, prof->ranks)
        if (has_tag(*rank, tag))
            return *rank;
    return NULL;
}

static int check_level_2(const struct prof *prof, const struct prof_rank *witness,
                         struct error *err)
{
    EACH (rank, prof->ranks)
        if (hides_library_messages(*rank))
            return fail_at(err, (*rank)->place,
                           "rank %u has no I lines, as at level 1, but %s has; import each run "
                           "on its own, or give --level=2 if they are one",
                           (*rank)->rank, witness->place.file);
    return 0;
}

/* Before it had headings, Open MPI put the messages that it did not tell apart on I lines. */
static void retag_as_external(struct prof *prof)
{
    EACH (rank, prof->ranks) {
        EACH (peer, (*rank)->peers)
            if (peer->tag == PROF_INTERNAL)
                peer->tag = PROF_EXTERNAL;
    }
}

/* Before it had headings, Open MPI wrote the program's messages first, and tagged them I. */
static bool has_internal_first(const struct prof_rank *rank)
{
    size_t last_internal = 0, first_external = SIZE_MAX;

    EACH (peer, rank->peers) {
        if (peer->tag == PROF_INTERNAL && peer->line > last_internal)
            last_internal = peer->line;
        if (peer->tag == PROF_EXTERNAL && peer->line < first_external)
            first_external = peer->line;
    }
    return last_internal && first_external != SIZE_MAX && last_internal < first_external;
}

static int settle_level(struct prof *prof, unsigned level, struct error *err)
{
    const struct prof_rank *internal = find_with_tag(prof, PROF_INTERNAL);
    bool old = !prof->ranks.items[0]->has_headings;

    if (level == 2)
        return 0;
    if (!internal) {
        prof->mixed = level == 1 || old ||
                      (find_with_tag(prof, PROF_COLL) && find_with_tag(prof, PROF_EXTERNAL));
        return 0;
    }
    if (old && !internal->sizes[1].count && !find_with_tag(prof, PROF_EXTERNAL)) {
        retag_as_external(prof);
        prof->mixed = true;
        return 0;
    }
    if (level == 1)
        return fail_at(err, internal->place, "rank %u has I lines, so it is not of --level=1",
                       internal->rank);
    return check_level_2(prof, internal, err);
}

int prof_settle(struct prof *prof, unsigned level, uint32_t world_size, struct error *err)
{
    if (!prof->ranks.count)
        return 0;
    LIST_SORT(&prof->ranks, compare_rank_pointers);
    const struct prof_rank *first = prof->ranks.items[0];
    EACH (rank, prof->ranks) {
        if ((*rank)->has_headings != first->has_headings)
            return fail_at(err, (*rank)->place,
                           "the layout is not that of %s:%zu; import each run on its own",
                           first->place.file, first->place.line);
        if (sort_peers(*rank, err))
            return -1;
        prof->may_be_swapped |= !prof->swap && !first->has_headings && has_internal_first(*rank);
    }
    prof->world_size = world_size;
    if (settle_world_size(prof, err) || check_whole(prof, err))
        return -1;
    return settle_level(prof, level, err);
}
