/* One rank's measurement, in the stretches of time from which an impact's error is judged. */
#pragma once

#include "nettest/stats/impact.h"
#include "nettest/stats/tally.h"

/* Starts out zeroed. None of the first count is empty. */
struct sections {
    unsigned count;
    struct tally tallies[SECTIONS];
};

/* The tally for a batch that begins when this fraction of the measurement is over. */
struct tally *sections_at(struct sections *sections, double progress);

void sections_sum(const struct sections *sections, struct tally *whole);

/*
 * Combines measurements under different congestors with equal weight, in the total and in every
 * section, so that the differences between congestors do not count as noise.
 */
void sections_blend(const struct sections *parts, unsigned count, struct sections *blend,
                    struct tally *whole);

struct estimate sections_mean(const struct sections *sections, const struct tally *whole);
struct estimate sections_tail(const struct sections *sections, const struct tally *whole,
                              struct scale scale);
