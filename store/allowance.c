#include "store/allowance.h"

#include "common/bundle/bounds.h"
#include "common/bundle/shed.h"
#include "store/statement.h"

/* Each communicator makes rows for its operations and their sizes. */
enum { FEW_COMMS = 32 };

#define SPENT "its user had passed the site's UserDetailPerDay, so only totals were kept"

static bool has_many_comms(const struct bundle *bundle)
{
    uint64_t ids[FEW_COMMS];
    size_t count = 0;

    EACH (rank, bundle->ranks) {
        EACH (comm, rank->comms) {
            size_t place = 0;
            while (place < count && ids[place] != comm->id)
                place++;
            if (place == FEW_COMMS)
                return true;
            if (place == count)
                ids[count++] = comm->id;
        }
    }
    return false;
}

static void keep_only_totals(struct bundle *bundle)
{
    const bool folds = has_many_comms(bundle);

    bounds_note(bundle, BOUND_DETAIL_PER_DAY,
                folds ? SPENT ", with communicators in the (overflow) row" : SPENT);
    if (folds)
        bundle_shed(bundle, SHED_ALL_COMMS);
    bundle->step.detail_dropped = true;
    bundle->unread.count = 0;
}

static int count_used_pages(struct store *store, int64_t *used, struct error *err)
{
    int64_t all, unused;

    if (sql_find(store, "load/bounds/pages.sql", NULL, 0, &all, err) != 0 ||
        sql_find(store, "retention/free_pages.sql", NULL, 0, &unused, err) != 0)
        return -1;
    *used = all - unused;
    return 0;
}

int allowance_apply(struct store *store, struct bundle *bundle, bool has_detail,
                    struct allowance *allowance, struct error *err)
{
    int64_t today;

    if (!allowance->bytes_per_day)
        return 0;
    if (sql_find(store, "load/bounds/growth_today.sql",
                 SQL_BIND({ ":uid", sql_integer(bundle->uid) }), &today, err) != 0)
        return -1;
    allowance->is_spent = has_detail && (uint64_t)today >= allowance->bytes_per_day;
    if (allowance->is_spent)
        keep_only_totals(bundle);
    return count_used_pages(store, &allowance->pages_before, err);
}

int allowance_charge(struct store *store, const struct bundle *bundle,
                     const struct allowance *allowance, struct error *err)
{
    int64_t pages;

    if (!allowance->bytes_per_day)
        return 0;
    if (count_used_pages(store, &pages, err) != 0)
        return -1;
    if (pages <= allowance->pages_before)
        return 0;
    return sql_run(store, "load/bounds/add_growth.sql",
                   SQL_BIND({ ":uid", sql_integer(bundle->uid) },
                            { ":pages", sql_integer(pages - allowance->pages_before) }),
                   err);
}
