/*
 * A histogram of durations in nanoseconds: fixed in size, mergeable, and within 0.8% of the exact
 * percentile. Each power of two has 64 bins, and below 128 ns each value has its own.
 */
#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_BITS = 6,
    HISTOGRAM_RANGE_BITS = 42, /* 73 minutes; longer durations share the last bin */
    HISTOGRAM_BINS = (HISTOGRAM_RANGE_BITS - HISTOGRAM_BITS + 1) << HISTOGRAM_BITS,
};

#define HISTOGRAM_ERROR (1.0 / (2 << HISTOGRAM_BITS))

/* Starts out zeroed. Weights are whole numbers until a merge scales them. */
struct histogram {
    double total;
    uint64_t min, max;
    double weights[HISTOGRAM_BINS];
};

static inline unsigned histogram_bin(uint64_t nanoseconds)
{
    if (nanoseconds >> HISTOGRAM_RANGE_BITS)
        return HISTOGRAM_BINS - 1;
    unsigned shift = 63 - __builtin_clzll(nanoseconds | 1 << HISTOGRAM_BITS) - HISTOGRAM_BITS;
    return (shift << HISTOGRAM_BITS) + (unsigned)(nanoseconds >> shift);
}

static inline void histogram_add(struct histogram *histogram, uint64_t nanoseconds)
{
    if (histogram->total == 0 || nanoseconds < histogram->min)
        histogram->min = nanoseconds;
    if (nanoseconds > histogram->max)
        histogram->max = nanoseconds;
    histogram->weights[histogram_bin(nanoseconds)]++;
    histogram->total++;
}

/* Adds each of part's durations to sum, scale times. */
void histogram_merge(struct histogram *sum, const struct histogram *part, double scale);

/* The least duration that this fraction of them do not exceed, or NaN if there is none. */
double histogram_quantile(const struct histogram *histogram, double fraction);
