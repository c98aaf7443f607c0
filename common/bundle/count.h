/* Counters that may be unknown, which is not zero. */
#pragma once

#include <stdint.h>

#define UNKNOWN UINT64_MAX
/* The largest known value, which is also SQLite's. */
#define COUNT_MAX ((uint64_t)INT64_MAX)

/* Unknown if either is. A sum past COUNT_MAX is unknown too, rather than wrong. */
static inline uint64_t count_add(uint64_t left, uint64_t right)
{
    return left > COUNT_MAX || right > COUNT_MAX - left ? UNKNOWN : left + right;
}
