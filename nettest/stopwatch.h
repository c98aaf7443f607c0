#pragma once

#include "common/clock.h"

/* Nanoseconds since boot. */
static inline int64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static inline void sleep_ns(int64_t nanoseconds)
{
    nanosleep(&(struct timespec){ nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND }, NULL);
}

static inline int64_t least(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

static inline int64_t most(int64_t first, int64_t second)
{
    return first > second ? first : second;
}
