#include "nettest/watchdog.h"

#include <pthread.h>
#include <stdarg.h>

#include "nettest/record.h"
#include "nettest/resources.h"
#include "nettest/stopwatch.h"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool running;
    int64_t deadline;
    struct error reason;
} dog = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void *watch(void *unused)
{
    pthread_mutex_lock(&dog.lock);
    while (dog.running) {
        struct timespec until = { dog.deadline / NS_PER_SECOND, dog.deadline % NS_PER_SECOND };
        if (now_ns() >= dog.deadline)
            give_up("%s", dog.reason.text);
        pthread_cond_timedwait(&dog.changed, &dog.lock, &until);
    }
    pthread_mutex_unlock(&dog.lock);
    return unused;
}

static void start(void)
{
    pthread_condattr_t attributes;

    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&dog.changed, &attributes);
    pthread_condattr_destroy(&attributes);
    dog.running = true;
    dog.thread = thread_start(watch, NULL);
}

void watchdog_set(int64_t deadline, const char *format, ...)
{
    va_list arguments;

    pthread_mutex_lock(&dog.lock);
    dog.deadline = deadline;
    va_start(arguments, format);
    vsnprintf(dog.reason.text, sizeof dog.reason.text, format, arguments);
    va_end(arguments);
    if (!dog.running)
        start();
    pthread_cond_signal(&dog.changed);
    pthread_mutex_unlock(&dog.lock);
}

void watchdog_stop(void)
{
    pthread_mutex_lock(&dog.lock);
    dog.running = false;
    pthread_cond_signal(&dog.changed);
    pthread_mutex_unlock(&dog.lock);
    pthread_join(dog.thread, NULL);
}
