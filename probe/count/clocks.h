/* The exact clock, and the kernel's tick, which is far cheaper to look at and moves every 1-10 ms.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "common/clock.h"

struct clocks {
    const volatile uint64_t *tick_words; /* seconds and nanoseconds */
    uint64_t epoch_ns;                   /* what to add to the exact clock for the time of day */
    uint64_t tick_ns;
    uint64_t read_ns; /* what one reading of the exact clock takes */
    int (*read)(clockid_t clock, struct timespec *time);
};

extern struct clocks clocks __attribute__((visibility("hidden")));

/* Unless the kernel's time page may be read, the mark below is always 0. */
void clocks_open(bool may_read_time_page);

/* Nanoseconds since the epoch, which a change of the system's time does not move. */
static inline uint64_t clocks_exact(void)
{
    struct timespec now;

    clocks.read(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec + clocks.epoch_ns;
}

/* Only differences mean anything; they are nanoseconds. */
static inline uint64_t clocks_tick(void)
{
    struct timespec now;

    clocks.read(CLOCK_MONOTONIC_COARSE, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Changes with each tick, and takes no call. Always 0 where the kernel does not show its tick. */
static inline uint64_t clocks_tick_mark(void)
{
    return clocks.tick_words[0] + clocks.tick_words[1];
}
