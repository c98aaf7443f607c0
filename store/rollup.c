#include "store/rollup.h"

#include <string.h>
#include <time.h>

#include "common/operations.h"
#include "store/statement.h"
#include "store/step_clock.h"

enum { NS_PER_US = 1000 };

/* Whose sums a bundle goes to. */
struct heading {
    struct store *store;
    char day[ROLLUP_DAY_SIZE];
    struct value uid, cluster;
};

struct call_sum {
    bool seen, estimated;
    uint64_t calls, sent_bytes, time_us;
};

void rollup_day(const struct bundle *bundle, char day[ROLLUP_DAY_SIZE])
{
    const time_t end = step_clock_counted(bundle);
    struct tm local;

    strftime(day, ROLLUP_DAY_SIZE, "%F", localtime_r(&end, &local));
}

static struct heading make_heading(const struct load *load)
{
    const struct bundle *bundle = load->bundle;
    struct heading heading = {
        .store = load->store,
        .uid = sql_integer(bundle->uid),
        .cluster = sql_text(bundle->cluster ? bundle->cluster : ""),
    };

    rollup_day(bundle, heading.day);
    return heading;
}

static uint64_t microseconds(uint64_t nanoseconds)
{
    return nanoseconds == UNKNOWN ? UNKNOWN : (nanoseconds + NS_PER_US / 2) / NS_PER_US;
}

static void sum_calls(struct call_sum *sums, const struct comm_record *comm)
{
    EACH (op, comm->ops) {
        struct call_sum *sum = &sums[op->op];
        sum->seen = true;
        sum->estimated |= op->time_estimated;
        sum->calls = count_add(sum->calls, op->calls);
        sum->sent_bytes = count_add(sum->sent_bytes, op->sent_bytes);
        sum->time_us = count_add(sum->time_us, microseconds(op->time_ns));
    }
}

static int add_calls(const struct heading *heading, const struct bundle *bundle, struct error *err)
{
    struct call_sum sums[OPERATION_LIMIT] = { 0 };

    EACH (rank, bundle->ranks)
        EACH (comm, rank->comms)
            sum_calls(sums, comm);

    for (int op = 0; op < OPERATION_LIMIT; op++) {
        const struct call_sum *sum = &sums[op];
        if (sum->seen &&
            sql_run(heading->store, "rollup/call.sql",
                    SQL_BIND({ ":day", sql_text(heading->day) }, { ":uid", heading->uid },
                             { ":cluster", heading->cluster }, { ":op", sql_integer(op) },
                             { ":calls", sql_count(sum->calls) },
                             { ":sent_bytes", sql_count(sum->sent_bytes) },
                             { ":time_us", sql_count(sum->time_us) },
                             { ":estimated", sql_integer(sum->estimated) }),
                    err) < 0)
            return -1;
    }
    return 0;
}

static const char *library_of(const struct rank_record *rank)
{
    return rank->library ? rank->library : "";
}

/* One statement for each run of ranks that share a library, which is nearly always all of them. */
static int add_libraries(const struct heading *heading, const struct bundle *bundle,
                         struct error *err)
{
    for (size_t next = 0; next < bundle->ranks.count;) {
        const char *library = library_of(&bundle->ranks.items[next]);
        uint64_t runs = 0, ranks = 0, wall_us = 0;

        for (; next < bundle->ranks.count; next++) {
            const struct rank_record *rank = &bundle->ranks.items[next];
            if (strcmp(library_of(rank), library) != 0)
                break;
            runs += rank->rank == 0;
            ranks++;
            wall_us = count_add(wall_us, microseconds(rank_time_ns(rank)));
        }
        if (sql_run(heading->store, "rollup/library.sql",
                    SQL_BIND({ ":day", sql_text(heading->day) }, { ":uid", heading->uid },
                             { ":cluster", heading->cluster }, { ":library", sql_text(library) },
                             { ":runs", sql_count(runs) }, { ":ranks", sql_count(ranks) },
                             { ":wall_us", sql_count(wall_us) }),
                    err) < 0)
            return -1;
    }
    return 0;
}

int load_rollup(const struct load *load, struct error *err)
{
    struct heading heading = make_heading(load);

    if (add_calls(&heading, load->bundle, err) < 0)
        return -1;
    return add_libraries(&heading, load->bundle, err);
}

int touch_job(struct store *store, int64_t job, uint64_t start, uint64_t end, struct error *err)
{
    if (sql_run(store, "load/count_change.sql", NULL, 0, err) != 0)
        return -1;
    return sql_run(store, "load/touch_job.sql",
                   SQL_BIND({ ":job", sql_integer(job) }, { ":step_start", sql_count(start) },
                            { ":step_end", sql_count(end) }),
                   err);
}

struct update {
    struct store *store;
    struct error *err;
    bool failed;
};

static int update_job(void *context, const struct row *row)
{
    struct update *update = context;
    struct store *store = update->store;
    struct error *err = update->err;
    struct value job = row->values[0];

    update->failed = sql_run(store, "rollup/apply.sql",
                             SQL_BIND({ ":job", job }, { ":sign", sql_integer(-1) }), err) < 0 ||
                     sql_run(store, "rollup/forget.sql", SQL_BIND({ ":job", job }), err) < 0 ||
                     sql_run(store, "rollup/groups.sql", SQL_BIND({ ":job", job }), err) < 0 ||
                     sql_run(store, "rollup/shares.sql", SQL_BIND({ ":job", job }), err) < 0 ||
                     sql_run(store, "rollup/apply.sql",
                             SQL_BIND({ ":job", job }, { ":sign", sql_integer(1) }), err) < 0;
    return update->failed;
}

int rollup_update(struct store *store, struct error *err)
{
    struct update update = { store, err, false };

    if (sql_each(store, "rollup/changed.sql", NULL, 0, update_job, &update, err) < 0 ||
        update.failed)
        return -1;
    return sql_run(store, "rollup/done.sql", NULL, 0, err);
}

int rollup_retire(struct store *store, int64_t job, struct error *err)
{
    if (sql_run(store, "rollup/retire_peak.sql", SQL_BIND({ ":job", sql_integer(job) }), err) < 0)
        return -1;
    return sql_run(store, "rollup/forget.sql", SQL_BIND({ ":job", sql_integer(job) }), err);
}
