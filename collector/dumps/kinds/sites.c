/* Adds a rank's call sites (common/dump/sites.h) to its node's, and names them. */
#include "collector/dumps/kind.h"
#include "collector/sites/merge.h"
#include "collector/sites/naming.h"

static uint64_t distance(uint64_t left, uint64_t right)
{
    return left > right ? left - right : right - left;
}

/* A process id alone can repeat, in containers and in long steps. */
static const struct rank_record *find_rank(const struct bundle *bundle,
                                           const struct sites_header *header)
{
    const struct rank_record *best = NULL;

    EACH (rank, bundle->ranks)
        if (rank->pid == header->pid && rank->rank == header->rank &&
            (!best || distance(rank->start_ns, header->start_ns) <
                          distance(best->start_ns, header->start_ns)))
            best = rank;
    return best;
}

static int read_dump(struct bundle *bundle, const char *file_name, struct bytes file,
                     struct error *err)
{
    struct site_records records;
    const int status = site_records_read(&records, file, err);
    const struct rank_record *rank = status == 0 ? find_rank(bundle, records.header) : NULL;

    (void)file_name;
    if (rank)
        sites_add_rank(bundle, rank, &records);
    arena_free(&records.arena);
    return status;
}

static void finish(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    if (!bundle_find(bundle, &data_kind_sites))
        return;
    sites_trim(&bundle->arena, bundle_data(bundle, &data_kind_sites));
    sites_name(bundle, directory, moment);
}

const struct dump_kind dump_kind_sites = {
    .suffix = SITES_SUFFIX,
    .max_bytes = SITES_MAX_BYTES,
    .order = 1,
    .read = read_dump,
    .gather = finish,
};
