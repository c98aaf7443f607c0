#include "store/retention.h"

#include "common/clock.h"
#include "store/rollup.h"
#include "store/statement.h"

enum { SLICE_MS = 250, SECONDS_PER_DAY = 86400 };

/* The moment before which things are too old. NULL matches nothing. */
static struct value horizon(uint64_t days)
{
    return days ? sql_integer(time(NULL) - (int64_t)days * SECONDS_PER_DAY) : sql_text(NULL);
}

/* Each of these three returns 1 if it found something to do. */
static int thin_step(struct store *store, struct retention *retention, struct error *err)
{
    int64_t id;

    if (sql_find(store, "retention/old_detail.sql",
                 SQL_BIND({ ":horizon", horizon(retention->detail_days) }), &id, err) != 0)
        return -1;
    if (!id)
        return 0;
    struct value step = sql_integer(id);
    if (sql_run(store, "retention/drop_detail.sql", SQL_BIND({ ":step", step }), err) != 0 ||
        sql_run(store, "retention/mark_dropped.sql", SQL_BIND({ ":step", step }), err) != 0 ||
        sql_run(store, "retention/forget_detail.sql", SQL_BIND({ ":step", step }), err) != 0)
        return -1;
    retention->steps_thinned++;
    return 1;
}

static int delete_job(struct store *store, struct retention *retention, struct error *err)
{
    int64_t id;

    if (sql_find(store, "retention/old_job.sql",
                 SQL_BIND({ ":horizon", horizon(retention->job_days) }), &id, err) != 0)
        return -1;
    if (!id)
        return 0;
    if (rollup_retire(store, id, err) != 0 ||
        sql_run(store, "retention/delete_job.sql", SQL_BIND({ ":job", sql_integer(id) }), err) != 0)
        return -1;
    retention->jobs_deleted++;
    return 1;
}

static int shrink_file(struct store *store, struct error *err)
{
    int64_t before, after;

    if (sql_find(store, "retention/free_pages.sql", NULL, 0, &before, err) != 0 ||
        sql_script(store, "retention/shrink.sql", err) != 0 ||
        sql_find(store, "retention/free_pages.sql", NULL, 0, &after, err) != 0)
        return -1;
    return after < before;
}

int retention_slice(struct store *store, struct retention *retention, struct error *err)
{
    struct retention after = *retention;
    int more = 1;

    if (!retention->detail_days && !retention->job_days)
        return 0;
    if (store_begin(store, err) != 0)
        return -1;
    for (int64_t deadline = clock_ms() + SLICE_MS; more > 0 && clock_ms() < deadline;) {
        more = thin_step(store, &after, err);
        more = more ? more : delete_job(store, &after, err);
        more = more ? more : shrink_file(store, err);
    }
    if (more == 0)
        more = sql_run(store, "retention/forget_nodes.sql", NULL, 0, err);
    if (more < 0 || store_commit(store, err) != 0) {
        store_rollback(store);
        return -1;
    }
    *retention = after;
    return more;
}

static int take_counts(void *context, const struct row *row)
{
    struct retention *retention = context;

    retention->steps_thinned = (uint64_t)row_value(row, "steps")->integer;
    retention->jobs_deleted = (uint64_t)row_value(row, "jobs")->integer;
    return 0;
}

int retention_preview(struct store *store, struct retention *retention, struct error *err)
{
    return sql_each(store, "retention/preview.sql",
                    SQL_BIND({ ":detail_horizon", horizon(retention->detail_days) },
                             { ":job_horizon", horizon(retention->job_days) }),
                    take_counts, retention, err);
}
