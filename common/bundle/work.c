#include "common/bundle/work.h"

#include <sys/param.h>

#include "common/bundle/totals.h"

uint64_t rank_useful_ns(const struct rank_record *rank)
{
    const uint64_t counted_ns = rank_time_ns(rank);
    const struct stuck_call *stuck = rank->stuck.calls.count ? rank->stuck.calls.items : NULL;
    struct totals totals = { 0 };

    totals_add_rank(&totals, rank);
    const uint64_t mpi_ns = total(&totals, TOTAL_TIME_NS);
    if (counted_ns == UNKNOWN || mpi_ns == UNKNOWN ||
        (rank->state == RANK_IN_CALL && (!stuck || stuck->stuck_ns == UNKNOWN)))
        return UNKNOWN;
    /* An estimate of the time in MPI can be a little too high. */
    return counted_ns - MIN(mpi_ns, counted_ns);
}

static void note_most(struct work_extreme *most, uint64_t ns, uint32_t rank)
{
    if (most->ns == UNKNOWN || ns > most->ns)
        *most = (struct work_extreme){ ns, rank, most->ns };
    else if (most->second_ns == UNKNOWN || ns > most->second_ns)
        most->second_ns = ns;
}

static void note_least(struct work_extreme *least, uint64_t ns, uint32_t rank)
{
    if (ns < least->ns)
        *least = (struct work_extreme){ ns, rank, least->ns };
    else if (ns < least->second_ns)
        least->second_ns = ns;
}

bool work_of(const struct rank_record *ranks, size_t count, struct work *work)
{
    *work = (struct work){ .most.ns = UNKNOWN, .least.ns = UNKNOWN, .least_paused_ns = UNKNOWN };
    for (const struct rank_record *rank = ranks; rank < ranks + count; rank++) {
        const uint64_t useful_ns = rank_useful_ns(rank);
        work->useful_ns = count_add(work->useful_ns, useful_ns);
        work->counted_ns = count_add(work->counted_ns, rank_time_ns(rank));
        note_most(&work->most, useful_ns, rank->rank);
        note_least(&work->least, useful_ns, rank->rank);
        work->longest_ns = MAX(work->longest_ns, rank_time_ns(rank));
        work->threaded |= rank->extra_threads > 0;
        work->least_paused_ns = MIN(work->least_paused_ns, rank->paused_ns);
        work->most_paused_ns = MAX(work->most_paused_ns, rank->paused_ns);
    }
    return count > 0 && work->useful_ns != UNKNOWN && work->counted_ns != UNKNOWN;
}
