/* The exact clock, and the kernel's tick, which is far cheaper to read and moves every 1-10 ms. */
#pragma once

#include <stdint.h>
#include <time.h>

#include "common/clock.h"

struct clocks {
    int (*read)(clockid_t clock, struct timespec *time);
    uint64_t epoch_ns; /* what to add to the exact clock for the time of day */
    uint64_t tick_ns;
    uint64_t read_ns; /* what one reading of the exact clock takes */
};

extern struct clocks clocks;

void clocks_open(void);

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
