#include "server/chores.h"

#include <inttypes.h>

#include "common/clock.h"
#include "server/comments.h"
#include "server/limits.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/settings.h"
#include "server/threads.h"
#include "server/wal.h"
#include "store/ends/ends.h"
#include "store/retention.h"

enum { ROUND_MS = 2000, RETENTION_INTERVAL_MS = 3600 * MS_PER_SECOND };

static struct {
    struct store *store;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool woken, stopping;
} chores = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Sleeps until the time is up or chores_wake is called. Returns false if the thread is to stop. */
static bool rest(int milliseconds, bool *woken)
{
    pthread_mutex_lock(&chores.lock);
    if (!chores.woken && !chores.stopping)
        condition_wait_ms(&chores.changed, &chores.lock, milliseconds);
    bool go_on = !chores.stopping;
    *woken = chores.woken;
    chores.woken = false;
    pthread_mutex_unlock(&chores.lock);
    return go_on;
}

/* Returns whether there is more to do. */
static bool apply_retention(const struct config *config, struct retention *retention)
{
    struct error err;

    retention->detail_days = config->detail_days;
    retention->job_days = config->job_days;
    int more = retention_slice(chores.store, retention, &err);
    if (more > 0)
        return true;
    if (more < 0)
        log_line(LOG_ERR, "retention: %s", err.text);
    if (retention->steps_thinned || retention->jobs_deleted)
        log_line(LOG_INFO,
                 "retention dropped the detail of %" PRIu64 " steps, and %" PRIu64 " jobs",
                 retention->steps_thinned, retention->jobs_deleted);
    *retention = (struct retention){ 0 };
    return false;
}

static void settle_ends(void)
{
    struct error err;
    uint64_t ended = 0;
    const int status = ends_settle(chores.store, &ended, &err);

    metrics_count_end_check(status == 0, ended);
    if (status != 0)
        log_often("%s", err.text);
    if (ended)
        log_line(LOG_INFO, "Slurm gave the end of %" PRIu64 " jobs that no node had reported",
                 ended);
}

static void *do_chores(void *unused)
{
    struct retention retention = { 0 };
    int64_t retention_due = 0, ends_due = 0;
    bool woken = true;
    int pause_ms;

    (void)unused;
    do {
        struct config config;
        struct error err;

        if (woken)
            retention_due = ends_due = 0;
        pause_ms = ROUND_MS;
        if (!wal_prepare_write())
            continue;
        settings_get(&config);
        int more = comments_write_next(chores.store, config.admin_comment, &err);
        if (more < 0)
            log_often("AdminComment: %s", err.text);
        if (more > 0)
            pause_ms = 0;
        if (config.end_check_ms && clock_ms() >= ends_due) {
            settle_ends();
            ends_due = clock_ms() + (int64_t)config.end_check_ms;
        }
        if (clock_ms() < retention_due)
            continue;
        if (apply_retention(&config, &retention))
            pause_ms = RETENTION_PAUSE_MS;
        else
            retention_due = clock_ms() + RETENTION_INTERVAL_MS;
    } while (rest(pause_ms, &woken));
    return NULL;
}

int chores_start(const char *database, struct error *err)
{
    condition_init(&chores.changed);
    chores.store = store_open(database, STORE_WRITE, WRITER_BUSY_MS, err);
    if (!chores.store)
        return -1;
    chores.thread = thread_start("chores", do_chores, NULL);
    return 0;
}

static void raise_flag(bool *flag)
{
    pthread_mutex_lock(&chores.lock);
    *flag = true;
    pthread_cond_signal(&chores.changed);
    pthread_mutex_unlock(&chores.lock);
}

void chores_wake(void)
{
    raise_flag(&chores.woken);
}

void chores_stop(void)
{
    raise_flag(&chores.stopping);
    pthread_join(chores.thread, NULL);
    store_close(chores.store);
}
