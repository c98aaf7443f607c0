#include "server/threads.h"

#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "server/log.h"

pthread_t thread_start(const char *name, void *(*run)(void *), void *context)
{
    pthread_t thread;
    int cause = pthread_create(&thread, NULL, run, context);

    if (cause != 0) {
        log_line(LOG_ERR, "cannot start a thread: %s", strerror(cause));
        exit(EXIT_FAILURE);
    }
    pthread_setname_np(thread, name);
    return thread;
}

void condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;

    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void condition_wait_ms(pthread_cond_t *condition, pthread_mutex_t *lock, int milliseconds)
{
    int64_t until = clock_ms() + milliseconds;
    struct timespec deadline = { until / MS_PER_SECOND, until % MS_PER_SECOND * NS_PER_MS };

    pthread_cond_timedwait(condition, lock, &deadline);
}
