/* The time of day, and deadlines that a change of it does not move. */
#pragma once

#include <stdint.h>
#include <time.h>

enum { MS_PER_SECOND = 1000, NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };

/* Nanoseconds since the epoch. */
static inline uint64_t clock_wall_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Milliseconds since boot. A deadline is such a value. */
static inline int64_t clock_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}

/* The time until the deadline, from 0 to most. */
static inline int clock_ms_left(int64_t deadline, int most)
{
    int64_t left = deadline - clock_ms();

    return left < 0 ? 0 : left > most ? most : (int)left;
}
