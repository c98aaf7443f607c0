#include "probe/rcache/recorder.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/launch.h"
#include "probe/rcache/memory.h"
#include "probe/rcache/series.h"
#include "probe/rcache/vfs.h"
#include "probe/rcache/wrap.h"
#include "probe/runtime/background.h"
#include "probe/runtime/mapping.h"
#include "probe/runtime/selection.h"

enum { DEFAULT_INTERVAL_MS = 1000, EXIT_WAIT_SECONDS = 2 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping mapping;
static _Atomic(struct rcache_dump *) reserved;

static struct {
    struct rcache_dump *dump;
    bool tried, sampling, exiting;
    int64_t clock_offset_ms;
} state;

bool recorder_wanted(void)
{
    return selected_parts() & MONITOR_RCACHE && !program_is_excluded();
}

const struct rcache_dump *recorder_peek(void)
{
    return reserved;
}

uint64_t recorder_now(void)
{
    return (uint64_t)(clock_ms() + state.clock_offset_ms);
}

static uint64_t number_in(const char *variable, uint64_t most)
{
    const char *text = getenv(variable);
    char *rest;

    if (!text)
        return UNKNOWN;
    uint64_t number = strtoull(text, &rest, 10);
    return rest != text && *rest == '\0' && number <= most ? number : UNKNOWN;
}

/* SLURM_PROCID comes last: under mpirun it is the number of mpirun's daemon, not the rank. */
static uint64_t find_task(void)
{
    static const char *const variables[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                             "SLURM_PROCID" };
    uint64_t task = UNKNOWN;

    for (size_t i = 0; i < sizeof variables / sizeof *variables && task == UNKNOWN; i++)
        task = number_in(variables[i], UINT32_MAX);
    return task;
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

/* The parent keeps its dump, and a child that goes on to make caches gets another. */
static void in_child(void)
{
    wrap_forget_all();
    vfs_forget_all();
    reserved = NULL;
    state.dump = NULL;
    state.tried = state.sampling = false;
    pthread_mutex_unlock(&lock);
}

/*
 * Takes a last sample before UCX's destructors run. The wait is bounded, because a signal handler
 * may call exit while its own thread holds the lock.
 */
static void at_exit(void)
{
    struct timespec deadline;

    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += EXIT_WAIT_SECONDS;
    if (pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    if (state.dump)
        recorder_sample();
    state.exiting = true;
    pthread_mutex_unlock(&lock);
}

static bool install_handlers(void)
{
    static bool installed;

    if (!installed)
        installed = pthread_atfork(before_fork, recorder_unlock, in_child) == 0;
    return installed && atexit(at_exit) == 0;
}

static struct rcache_dump *create_dump(void)
{
    /* Static, since it is large for a stack; only its beginning is ever touched. */
    static struct rcache_dump header;
    uint64_t interval_ms = number_in(ENV_RCACHE_INTERVAL, RCACHE_MAX_INTERVAL_MS);

    header.magic = RCACHE_DUMP_MAGIC;
    header.version = RCACHE_DUMP_VERSION;
    header.pid = (uint32_t)getpid();
    header.task = find_task();
    header.interval_ms =
        interval_ms == 0 || interval_ms == UNKNOWN ? DEFAULT_INTERVAL_MS : (uint32_t)interval_ms;
    header.lock_limit = UNKNOWN;
    if (!install_handlers() ||
        !mapping_create(&mapping, RCACHE_DUMP_SUFFIX, &header, RCACHE_DUMP_HEADER,
                        RCACHE_DUMP_HEADER, sizeof header))
        return NULL;

    state.clock_offset_ms = (int64_t)(clock_wall_ns() / NS_PER_MS) - clock_ms();
    memory_measure(mapping.base);
    return mapping.base;
}

struct rcache_dump *recorder_lock(struct ucx_version version)
{
    pthread_mutex_lock(&lock);
    if (!state.tried && !state.exiting) {
        state.tried = true;
        state.dump = create_dump();
    }
    struct rcache_dump *dump = state.dump;
    if (!dump)
        pthread_mutex_unlock(&lock);
    else if (version.major != 0 && dump->ucx[0] == '\0')
        snprintf(dump->ucx, sizeof dump->ucx, "%hu.%hu.%hu", (unsigned short)version.major,
                 (unsigned short)version.minor, (unsigned short)version.release);
    return dump;
}

void recorder_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool recorder_reserve(void)
{
    if (!reserved && mapping_grow(&mapping, sizeof *state.dump))
        reserved = state.dump;
    return reserved != NULL;
}

static bool any_cache_lives(void)
{
    for (uint32_t i = 0; i < state.dump->cache_count; i++)
        if (state.dump->caches[i].live)
            return true;
    return false;
}

void recorder_sample(void)
{
    struct rcache_dump *dump = state.dump;
    uint64_t now_ms = recorder_now();

    if (state.exiting)
        return;
    wrap_sample();
    vfs_sample();
    memory_measure(dump);
    for (uint32_t i = 0; i < dump->cache_count; i++)
        if (dump->caches[i].live)
            series_advance(dump, &dump->caches[i], now_ms);
}

/* Wakes at multiples of the interval, so that all ranks of all nodes are disturbed together. */
static void *sample_at_intervals(void *unused)
{
    pthread_setname_np(pthread_self(), "mpiacct-rcache");
    pthread_mutex_lock(&lock);
    while (!state.exiting && any_cache_lives()) {
        uint64_t wait_ms = state.dump->interval_ms - recorder_now() % state.dump->interval_ms;
        struct timespec wait = { (time_t)(wait_ms / MS_PER_SECOND),
                                 (long)(wait_ms % MS_PER_SECOND) * NS_PER_MS };

        pthread_mutex_unlock(&lock);
        nanosleep(&wait, NULL);
        pthread_mutex_lock(&lock);
        recorder_sample();
    }
    state.sampling = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

void recorder_keep_sampling(void)
{
    pthread_t thread;

    if (state.sampling)
        return;
    state.sampling = background_start(&thread, sample_at_intervals);
    if (state.sampling)
        pthread_detach(thread);
}
