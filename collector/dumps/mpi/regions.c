#include "collector/dumps/mpi/regions.h"

#include <sys/param.h>

#include "common/bundle/regions.h"
#include "common/bundle/totals.h"
#include "common/operations.h"

static const struct dump_reading nothing_known = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN };

/* A thread's last totals are not in the dump, but are its rank's if it alone called MPI. */
static struct dump_reading close_region(const struct dump_region *region,
                                        const struct rank_record *rank, const struct totals *totals,
                                        const struct dump_records *records)
{
    const ptrdiff_t thread = dump_find_thread(records, region->thread);
    const bool called_mpi = thread < 0 || records->threads.items[thread]->call != OP_NONE;
    /* Regions stop at MPI_Finalize, but the time of a rank that hangs there goes on. */
    const struct stuck_call *stuck = rank->stuck.calls.items;
    const uint64_t in_finalize = stuck && stuck->op == OP_Finalize ? stuck->stuck_ns : 0;
    struct dump_reading sum = region->sum;
    const struct dump_reading last = {
        dump_region_clock(records->header, rank->start_ns + rank->wall_ns),
        called_mpi ? totals->sums[TOTAL_TIME_NS] - in_finalize : 0,
        called_mpi ? totals->sums[TOTAL_P2P_MSGS] : 0,
        called_mpi ? totals->sums[TOTAL_P2P_BYTES] : 0,
        called_mpi ? totals->sums[TOTAL_COLL_BYTES] : 0,
    };

    dump_reading_add(&sum, &last, 1);
    /* It began after the rank's last sign of life. */
    if (sum.ns > COUNT_MAX)
        sum.ns = 0;
    if (called_mpi && rank->extra_threads > 0)
        sum.mpi_ns = sum.p2p_messages = sum.p2p_bytes = sum.coll_bytes = UNKNOWN;
    return sum;
}

static struct region_record read_region(struct arena *arena, const struct dump_region *region,
                                        const struct rank_record *rank, const struct totals *totals,
                                        const struct dump_records *records)
{
    const uint32_t measured = dump_measured(records->header);
    const struct dump_reading sum = region->changing ? nothing_known
                                    : region->depth  ? close_region(region, rank, totals, records)
                                                     : region->sum;
    const bool has_times = measured & MEASURED_TIME && sum.mpi_ns <= COUNT_MAX;

    return (struct region_record){
        .name = arena_text(arena, region->name, sizeof region->name),
        .ranks = region->calls > 0 || region->depth > 0 || sum.ns > 0,
        .calls = dump_count(region->calls),
        .time_ns = dump_count(sum.ns),
        /* An estimate can stand for calls just before the region. */
        .mpi_ns = has_times ? MIN(sum.mpi_ns, sum.ns) : UNKNOWN,
        .p2p_msgs = measured & MEASURED_P2P ? dump_count(sum.p2p_messages) : UNKNOWN,
        .p2p_bytes = measured & MEASURED_P2P ? dump_count(sum.p2p_bytes) : UNKNOWN,
        .coll_bytes = measured & MEASURED_COLL ? dump_count(sum.coll_bytes) : UNKNOWN,
        .most_useful_rank = rank->rank,
        .estimated =
            has_times && sum.mpi_ns > 0 && totals->sums[TOTAL_ESTIMATED_NS] > sum.mpi_ns / 100,
        .unended = count_add(region->unended, region->depth),
        .unbegun = dump_count(region->unbegun),
    };
}

void dump_add_regions(struct bundle *bundle, const struct rank_record *rank,
                      const struct dump_records *records)
{
    struct process_regions process = { .pid = rank->pid, .start_ns = rank->start_ns };
    struct totals totals = { 0 };

    if (!records->regions.count)
        return;
    totals_add_rank(&totals, rank);
    EACH (region, records->regions)
        *LIST_ADD(&bundle->arena, &process.regions) =
            read_region(&bundle->arena, *region, rank, &totals, records);
    regions_join(&process.regions, REGION_THREADS);
    EACH (region, process.regions) {
        const bool has_times = region->time_ns != UNKNOWN && region->mpi_ns != UNKNOWN;
        region->longest_ns = region->time_ns;
        region->most_useful_ns = has_times ? region->time_ns - region->mpi_ns : UNKNOWN;
    }

    struct regions_section *section = bundle_data(bundle, &data_kind_regions);
    *LIST_ADD(&bundle->arena, &section->processes) = process;
}
