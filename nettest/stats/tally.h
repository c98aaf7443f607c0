/* Timed iterations, and the figures that they give in a test's own units. */
#pragma once

#include "common/bundle/nettest.h"
#include "nettest/stats/histogram.h"

/* What one iteration stands for: so many messages in a row, or so many bytes. */
struct scale {
    enum nettest_units units;
    double per_iteration;
};

/*
 * Starts out zeroed. As in GPCNeT, percentiles are over iterations, and the mean is over batches
 * (one rank's time on one ring), each of which is first turned into the test's units.
 */
struct tally {
    struct histogram times;
    uint64_t samples;
    double batch_sum, batches;
    double least_mean, greatest_mean; /* of any one rank */
};

/* The latency or bandwidth of an iteration that took this long. */
double scale_value(struct scale scale, double nanoseconds);

/* Accounts for a batch whose iterations have gone into tally->times. */
void tally_end_batch(struct tally *tally, struct scale scale, uint64_t iterations,
                     uint64_t nanoseconds);

/* Adds more of the same rank's work. */
void tally_append(struct tally *sum, const struct tally *part);

/* The same, but gives each part equal weight, however many iterations it holds. */
void tally_blend(struct tally *sum, const struct tally *part);

/* Adds other ranks' work. */
void tally_merge(struct tally *sum, const struct tally *part);

/* Each is NaN, or all unknown, for an empty tally. */
double tally_mean(const struct tally *tally);
double tally_tail(const struct tally *tally, struct scale scale, double fraction);
struct nettest_figures tally_figures(const struct tally *tally, struct scale scale);
