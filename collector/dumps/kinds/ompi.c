/*
 * The file that Open MPI's monitoring wrote for one rank. Only what the probe cannot see is taken
 * from it, and as peers of kinds of their own, so no total changes.
 */
#include "collector/dumps/kind.h"
#include "collector/import/prof.h"

enum { MAX_BYTES = 32 << 20, AFTER_THE_PROBES_DUMPS = 100, SEPARATING_LEVEL = 2 };

static bool finalized_later(const struct rank_record *rank, const struct rank_record *other)
{
    return rank->state == RANK_FINALIZED &&
           (other->state != RANK_FINALIZED || rank->start_ns > other->start_ns);
}

/* Programs that follow each other in a step write to one name, so the file is the last one's. */
static struct rank_record *find_writer(struct bundle *bundle, const struct prof *prof)
{
    struct rank_record *last = NULL;

    EACH (rank, bundle->ranks) {
        bool of_this_world = prof->world_size_guessed ? rank->world_size >= prof->world_size
                                                      : rank->world_size == prof->world_size;
        if (of_this_world && rank->rank == prof->ranks.items[0]->rank &&
            (!last || finalized_later(rank, last)))
            last = rank;
    }
    return last;
}

/* The lines about peers do not name a communicator. */
static struct comm_record *unnamed_comm(struct arena *arena, struct rank_record *rank)
{
    EACH (comm, rank->comms)
        if (comm->kind == COMM_NONE)
            return comm;
    struct comm_record *comm = LIST_ADD(arena, &rank->comms);
    *comm = (struct comm_record){ .kind = COMM_NONE, .instances = 1 };
    return comm;
}

static bool has_library_peers(const struct comm_record *comm)
{
    EACH (peer, comm->peers)
        if (peer->kind == PEER_INTERNAL || peer->kind == PEER_COLL)
            return true;
    return false;
}

static int add_peers(struct bundle *bundle, const struct prof *prof, struct error *err)
{
    if (prof->ranks.count != 1)
        return fail(err, "it holds %zu ranks instead of one", prof->ranks.count);
    if (prof->coll_lines > PROF_MAX_COLL_LINES)
        return fail(err, "it passes the limit of %d C lines", PROF_MAX_COLL_LINES);
    const struct prof_rank *source = prof->ranks.items[0];
    struct rank_record *rank = find_writer(bundle, prof);
    if (!rank)
        return fail(err, "the probe has no record of rank %u of its world", source->rank);
    struct comm_record *comm = unnamed_comm(&bundle->arena, rank);
    if (has_library_peers(comm))
        return fail(err, "another file holds rank %u too", source->rank);
    EACH (peer, source->peers) {
        enum peer_kind kind = peer->tag == PROF_COLL ? PEER_COLL : PEER_INTERNAL;
        if (peer->tag == PROF_INTERNAL || peer->tag == PROF_COLL)
            *LIST_ADD(&bundle->arena, &comm->peers) =
                (struct peer_record){ peer->rank, kind, peer->messages, peer->bytes };
    }
    return 0;
}

static int read_file(struct bundle *bundle, const char *file_name, struct bytes file,
                     struct error *err)
{
    struct prof prof = { 0 };
    struct lines lines;

    if (lines_open(&lines, file_name, file, err))
        return -1;
    int status = prof_read(&prof, &lines, err);
    if (status == 0)
        status = prof_settle(&prof, SEPARATING_LEVEL, 0, err);
    if (status == 0)
        status = add_peers(bundle, &prof, err);
    lines_close(&lines);
    prof_free(&prof);
    return status;
}

const struct dump_kind dump_kind_ompi = {
    .suffix = ".prof",
    .max_bytes = MAX_BYTES,
    .order = AFTER_THE_PROBES_DUMPS,
    .read = read_file,
};
