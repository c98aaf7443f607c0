#include "probe/count/pulse.h"

#include <pthread.h>

#include "common/dump/pulse.h"
#include "probe/count/clocks.h"
#include "probe/count/relaxed.h"
#include "probe/count/store.h"
#include "probe/runtime/background.h"

/* Far more than it needs, since the program's thread-local data is put there too. */
static const uint64_t SUSPENDED_NS = UINT64_C(1500) * NS_PER_MS;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stopped;
static pthread_t thread;
static bool beating;

/* At multiples of the interval, so that the ranks of all nodes are disturbed together. */
static struct timespec next_beat(uint64_t now, uint64_t age_ns)
{
    const uint64_t interval = dump_pulse_interval_ns(age_ns);
    const uint64_t monotonic = (now / interval + 1) * interval - clocks.epoch_ns;
    return (struct timespec){ (time_t)(monotonic / NS_PER_SECOND),
                              (long)(monotonic % NS_PER_SECOND) };
}

static void *beat(void *unused)
{
    const uint64_t start = clocks_exact();

    pthread_setname_np(pthread_self(), DUMP_PULSE_THREAD);
    pthread_mutex_lock(&lock);
    for (uint64_t earlier = start, now = start; beating; earlier = now, now = clocks_exact()) {
        const struct timespec until = next_beat(now, now - start);
        /* Slurm wakes a suspended job to kill it, and its calls must not look stuck all that time.
         */
        if (now - earlier < SUSPENDED_NS)
            POKE(store_header->alive_ns, now);
        pthread_cond_timedwait(&stopped, &lock, &until);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

void pulse_start(void)
{
    pthread_condattr_t monotonic;

    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&stopped, &monotonic);
    pthread_condattr_destroy(&monotonic);

    pthread_mutex_lock(&lock);
    beating = background_start(&thread, beat);
    pthread_mutex_unlock(&lock);
}

void pulse_stop(void)
{
    pthread_mutex_lock(&lock);
    const bool was_beating = beating;
    beating = false;
    pthread_cond_signal(&stopped);
    pthread_mutex_unlock(&lock);
    if (was_beating)
        pthread_join(thread, NULL);
}
