/* How often the probe renews a dump's alive_ns. */
#pragma once

#include <stdint.h>

#define DUMP_PULSE_THREAD "mpiacct-pulse"

/* From 17 ms to about a second: a power of two that is at most 1/64 of the process's age. */
static inline uint64_t dump_pulse_interval_ns(uint64_t age_ns)
{
    unsigned shift = 24;

    while (shift < 30 && (UINT64_C(2) << shift) * 64 <= age_ns)
        shift++;
    return UINT64_C(1) << shift;
}
