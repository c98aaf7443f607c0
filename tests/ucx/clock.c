#include "tests/ucx/clock.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { ROUND_SECONDS = 1024 };

static _Atomic time_t stopped_at;
static sem_t asleep, woken;

void clock_stop(void)
{
    sem_init(&asleep, 0, 0);
    sem_init(&woken, 0, 0);
    stopped_at = time(NULL) / ROUND_SECONDS * ROUND_SECONDS;
}

void clock_tick(void)
{
    sem_wait(&asleep);
    stopped_at++;
    sem_post(&woken);
    sem_wait(&asleep);
    sem_post(&asleep);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!stopped_at)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = (struct timespec){ .tv_sec = stopped_at };
    return 0;
}

int nanosleep(const struct timespec *wait, struct timespec *left)
{
    if (!stopped_at)
        return (int)syscall(SYS_nanosleep, wait, left);
    sem_post(&asleep);
    return sem_wait(&woken);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
