#include "server/wal.h"

#include <limits.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "server/limits.h"
#include "server/log.h"
#include "server/scheduler.h"
#include "server/threads.h"
#include "store/upkeep.h"

static struct {
    struct store *store;
    char path[PATH_MAX];
    off_t long_from;
    enum { RESTING, AWAITING_QUERIES, EMPTYING } phase;
    bool stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} wal = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* journal_size_limit cuts the file down whenever the log starts again, so its size tells. */
static off_t file_bytes(void)
{
    struct stat status;

    return stat(wal.path, &status) == 0 ? status.st_size : 0;
}

/* Call with the lock. Returns by how much the log is too long, and then has it emptied. */
static off_t measure_excess(void)
{
    const off_t bytes = file_bytes();

    if (bytes < WAL_LONG_BYTES)
        wal.long_from = WAL_LONG_BYTES;
    if (bytes <= wal.long_from)
        return 0;
    if (wal.phase == RESTING) {
        wal.phase = AWAITING_QUERIES;
        pthread_cond_broadcast(&wal.changed);
    }
    if (wal.phase == AWAITING_QUERIES && bytes - wal.long_from > WAL_GRACE_BYTES)
        scheduler_evict_long_queries();
    return bytes - wal.long_from;
}

bool wal_prepare_write(void)
{
    pthread_mutex_lock(&wal.lock);
    while (wal.phase == EMPTYING)
        pthread_cond_wait(&wal.changed, &wal.lock);
    const off_t excess = measure_excess();
    pthread_mutex_unlock(&wal.lock);
    return excess == 0;
}

void wal_pace(void)
{
    pthread_mutex_lock(&wal.lock);
    const off_t excess = measure_excess();
    if (excess > 0)
        condition_wait_ms(
            &wal.changed, &wal.lock,
            (int)(WAL_LONGEST_PAUSE_MS * MIN(excess, WAL_GRACE_BYTES) / WAL_GRACE_BYTES));
    pthread_mutex_unlock(&wal.lock);
}

static void empty_log(void)
{
    struct error err;

    scheduler_pause_long_queries();
    pthread_mutex_lock(&wal.lock);
    wal.phase = EMPTYING;
    pthread_mutex_unlock(&wal.lock);
    const bool is_emptied = store_empty_log(wal.store, &err) == 0;
    scheduler_resume();
    if (!is_emptied)
        log_often("the write-ahead log grows, as it must while another program reads: %s",
                  err.text);

    pthread_mutex_lock(&wal.lock);
    wal.long_from = is_emptied ? WAL_LONG_BYTES : 2 * file_bytes();
    wal.phase = RESTING;
    pthread_cond_broadcast(&wal.changed);
    pthread_mutex_unlock(&wal.lock);
}

/* Returns false if the thread is to stop. */
static bool await_long_log(void)
{
    pthread_mutex_lock(&wal.lock);
    while (wal.phase == RESTING && !wal.stopping)
        pthread_cond_wait(&wal.changed, &wal.lock);
    const bool goes_on = !wal.stopping;
    pthread_mutex_unlock(&wal.lock);
    return goes_on;
}

static void *keep_log(void *unused)
{
    (void)unused;
    while (await_long_log())
        empty_log();
    return NULL;
}

int wal_start(const char *database, struct error *err)
{
    wal.store = store_open(database, STORE_WRITE, WAL_RESTART_MS, err);
    if (!wal.store)
        return -1;
    snprintf(wal.path, sizeof wal.path, "%s", store_log_path(wal.store));
    wal.long_from = WAL_LONG_BYTES;
    wal.phase = RESTING;
    wal.stopping = false;
    condition_init(&wal.changed);
    wal.thread = thread_start("wal", keep_log, NULL);
    return 0;
}

void wal_stop(void)
{
    if (!wal.store)
        return;
    pthread_mutex_lock(&wal.lock);
    wal.stopping = true;
    pthread_cond_broadcast(&wal.changed);
    pthread_mutex_unlock(&wal.lock);
    pthread_join(wal.thread, NULL);
    pthread_cond_destroy(&wal.changed);
    store_close(wal.store);
    wal.store = NULL;
}
