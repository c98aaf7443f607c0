/* Turns a rank's dump (common/dump/mpi.h) into its rank_record and its share of the timeline. */
#include <string.h>
#include <sys/param.h>

#include "collector/dumps/kind.h"
#include "collector/dumps/mpi/phases.h"
#include "collector/dumps/mpi/regions.h"
#include "collector/dumps/mpi/stuck.h"
#include "common/bundle/uncounted.h"
#include "common/hash.h"
#include "common/operations.h"

static const char *text_of(struct arena *arena, const char *text)
{
    return *text ? arena_text(arena, text, DUMP_NAME_BYTES) : NULL;
}

static const char *excuse(struct arena *arena, const struct dump_header *header)
{
    const char *app = *header->app ? text_of(arena, header->app) : "the program";
    const char *library = text_of(arena, header->library);

    if (header->state == DUMP_RUNNING || header->state == DUMP_FINALIZED)
        return arena_printf(arena, "%s ended inside MPI_Init", app);
    if (header->state == DUMP_SESSIONS_ONLY)
        return arena_printf(arena, "%s uses MPI sessions without MPI_Init, which is not counted",
                            app);
    if (header->state == DUMP_EXCLUDED)
        return arena_printf(arena, "%s is not monitored: the site lists it in ExcludeExecutables",
                            app);
    if (header->state == DUMP_OTHER_RELEASE)
        return arena_printf(arena, "mpiacct was upgraded while %s was starting; run it again", app);
    if (header->state == DUMP_BYPASSED)
        return arena_printf(arena,
                            "%s calls MPI in a way that the probe cannot see: MPI is linked into "
                            "it, or loaded with RTLD_DEEPBIND, or is its second MPI library",
                            app);
    if (header->state == DUMP_PARTLY_BYPASSED)
        return arena_printf(arena,
                            "the MPI calls of %s are not counted: it is bound straight to MPI, as "
                            "after dlopen with RTLD_DEEPBIND",
                            library ? library : app);
    if (header->state == DUMP_BACK_END_FAILED)
        return arena_printf(arena,
                            "%s is not counted, as it could not load the probe's back end: %s", app,
                            library ? library : "the loader gave no cause");
    if (!library)
        return arena_printf(arena, "%s uses an unknown MPI library", app);
    if (header->state == DUMP_NO_BACK_END)
        return arena_printf(arena, "%s uses %s, for which this installation has no back end", app,
                            library);
    return arena_printf(arena, "%s uses an unsupported MPI library: %s", app, library);
}

static const char *caveat(const struct dump_header *header)
{
    const uint32_t flags = header->flags;

    if (flags & DUMP_LOST)
        return "the probe ran out of memory or of room in RunDir, so some calls are not counted";
    if (flags & DUMP_MIGRATED)
        return "a user-level thread moved to another thread during an MPI call, so some calls may "
               "not be counted; keep each on one thread while it is in MPI";
    if (flags & DUMP_ARRIVALS_UNKNOWN)
        return "one call had more requests than fit under the probe's memory cap, so the bytes "
               "that requests received are unknown; raise ProbeMemory";
    if (flags & DUMP_FOLDED)
        return "the probe reached its memory cap, so some detail is in the (overflow) row";
    if (flags & DUMP_TOOL_FIRST)
        return "calls reach the probe through another PMPI tool; if its wrapper of a function "
               "calls that function more than once, all of those count";
    if (flags & DUMP_OTHER_WORLD)
        return "spawned or connected processes are worlds of their own; peers there are not listed";
    if (header->paused_ns || header->paused_since_ns)
        return "the program paused the counting with MPI_Pcontrol";
    return NULL;
}

/* A thread that is inside a call says more than one that merely made the last. */
static bool says_more(const struct dump_thread *thread, const struct dump_thread *other)
{
    if ((thread->call ^ other->call) & DUMP_IN_CALL)
        return thread->call & DUMP_IN_CALL;
    return thread->seen_ns > other->seen_ns;
}

/* The first thread called MPI_Init. A helper that has long been listening must not hide it. */
static const struct dump_thread *find_witness(const struct dump_records *records, uint64_t last_ns)
{
    const struct dump_thread *witness = NULL;

    EACH (thread, records->threads) {
        if ((*thread)->call == OP_NONE)
            continue;
        if (!witness && ((*thread)->call & DUMP_IN_CALL || (*thread)->seen_ns == last_ns))
            return *thread;
        if (!witness || says_more(*thread, witness))
            witness = *thread;
    }
    return witness;
}

/* Returns the thread whose call stands for the rank's, or NULL. */
static const struct dump_thread *describe_end(const struct bundle *bundle, struct rank_record *rank,
                                              const struct dump_records *records)
{
    const struct dump_header *header = records->header;
    uint64_t end_ns = header->end_ns;

    EACH (thread, records->threads)
        if ((*thread)->call != OP_NONE)
            end_ns = MAX(end_ns, (*thread)->seen_ns);
    const struct dump_thread *witness = find_witness(records, end_ns);
    const uint32_t call = witness ? witness->call : OP_NONE;
    const bool finalized = header->state == DUMP_FINALIZED;
    rank->state = finalized ? RANK_FINALIZED : call & DUMP_IN_CALL ? RANK_IN_CALL : RANK_OUTSIDE;
    rank->last_op = finalized ? OP_Finalize : call & ~DUMP_IN_CALL;
    if (!finalized)
        end_ns = MAX(end_ns, dump_last_alive_ns(bundle, records));
    rank->wall_ns = end_ns > header->start_ns ? dump_count(end_ns - header->start_ns) : 0;

    const uint64_t since = header->paused_since_ns;
    rank->paused_ns =
        MIN(header->paused_ns + (since && end_ns > since ? end_ns - since : 0), rank->wall_ns);
    return witness;
}

/* A thread that only names regions has a record too. */
static void count_threads(struct rank_record *rank, const struct dump_records *records)
{
    const uint64_t end_ns = rank->start_ns + rank->wall_ns;
    uint32_t callers = 0, busy = 0;

    EACH (thread, records->threads) {
        const uint64_t since = rank->state == RANK_FINALIZED ? 0 : dump_call_start_ns(*thread);
        uint64_t mpi_ns = since ? end_ns - since : 0;
        for (uint32_t i = 0; i < (*thread)->count; i++)
            mpi_ns += (*thread)->points[i].mpi_ns;
        callers += (*thread)->call != OP_NONE || mpi_ns > 0;
        busy += mpi_ns > rank->wall_ns / 100;
    }
    rank->extra_threads = MAX(callers, 1) - 1;
    rank->extra_busy_threads = MAX(busy, 1) - 1;
}

static void add_timeline(struct bundle *bundle, const struct dump_thread *thread, uint32_t measured)
{
    struct timeline_point points[DUMP_POINTS];
    const struct timeline timeline = { thread->shift, thread->first,
                                       .points = { points, thread->count, 0 } };

    _Static_assert(TIMELINE_BASE_NS == 1 << DUMP_POINT_SHIFT, "intervals are the same in both");
    for (uint32_t i = 0; i < thread->count; i++) {
        const uint64_t *bytes = thread->points[i].bytes;
        points[i] = (struct timeline_point){
            measured & MEASURED_P2P ? dump_count(bytes[DUMP_P2P]) : UNKNOWN,
            measured & MEASURED_COLL ? dump_count(bytes[DUMP_COLL]) : UNKNOWN,
            measured & MEASURED_RMA ? dump_count(bytes[DUMP_RMA]) : UNKNOWN,
            dump_count(thread->points[i].mpi_ns),
        };
    }
    if (!thread->thinning && measured)
        timeline_add(&bundle->arena, &bundle->timeline, &timeline);
}

static void add_rank(struct bundle *bundle, const struct dump_records *records)
{
    const struct dump_header *header = records->header;
    struct rank_record *rank = LIST_ADD(&bundle->arena, &bundle->ranks);

    *rank = (struct rank_record){
        .world = header->world,
        .world_size = header->world_size,
        .rank = header->rank,
        .local_size = header->local_size,
        .pid = header->pid,
        .app = text_of(&bundle->arena, header->app),
        .library = text_of(&bundle->arena, header->library),
        .caveat = caveat(header),
        .start_ns = header->start_ns,
    };
    const struct dump_thread *witness = describe_end(bundle, rank, records);
    count_threads(rank, records);
    dump_add_comms(&bundle->comm_arena, rank, records);
    dump_add_stuck(bundle, rank, records, witness);
    dump_drop_unused_comms(rank);
    /* Without any row, a rank that made no call would have unknown totals instead of zeros. */
    if (rank->comms.count == 0)
        *LIST_ADD(&bundle->comm_arena, &rank->comms) = (struct comm_record){
            .id = hash_add(0, DUMP_NO_COMM),
            .kind = COMM_NONE,
            .measured = dump_measured(header),
        };
    dump_add_regions(bundle, rank, records);
    dump_add_phases(bundle, rank, records);
    EACH (thread, records->threads)
        add_timeline(bundle, *thread, dump_measured(header));
    if (header->flags & (DUMP_LOST | DUMP_MIGRATED)) {
        bundle->step.incomplete = true;
        bundle->step.reason = rank->caveat;
    }
}

static void add_uncounted(struct bundle *bundle, const struct dump_header *header)
{
    if (!bundle->step.incomplete)
        bundle->step.reason = excuse(&bundle->arena, header);
    bundle->step.incomplete = true;
    /* In the other states the library is not known, or is not why the process went uncounted. */
    if (header->state == DUMP_UNKNOWN_MPI || header->state == DUMP_NO_BACK_END ||
        header->state == DUMP_EXCLUDED)
        uncounted_add_process(bundle, text_of(&bundle->arena, header->library));
}

/* A copy of a dump would otherwise pass for a second program with the same ranks. */
static bool is_read_already(const struct bundle *bundle, const struct dump_header *header)
{
    EACH (rank, bundle->ranks)
        if (rank->start_ns == header->start_ns && rank->pid == header->pid &&
            rank->rank == header->rank && rank->world == header->world)
            return true;
    return false;
}

static int read_dump(struct bundle *bundle, const char *file_name, struct bytes file,
                     struct error *err)
{
    struct dump_records records;
    const int status = dump_records_read(&records, file, err);

    (void)file_name;
    if (status == 0 && (records.header->state > DUMP_FINALIZED || records.header->world_size == 0))
        add_uncounted(bundle, records.header);
    else if (status == 0 && !is_read_already(bundle, records.header))
        add_rank(bundle, &records);
    arena_free(&records.arena);
    return status;
}

const struct dump_kind dump_kind_mpi = {
    .suffix = DUMP_SUFFIX,
    .max_bytes = DUMP_MAX_BYTES,
    .read = read_dump,
};
