/*
 * The impact of load, with a confidence interval. Iterations that follow each other, and ranks on
 * one ring, are far from independent, so the error is judged from how a few long sections of the
 * measurement differ from the whole (the method of batch means, or sectioning).
 */
#pragma once

#include "common/bundle/nettest.h"

enum { SECTIONS = 10, LEAST_SECTIONS = 3 };

/* A figure over a whole measurement, and over each of its sections. */
struct estimate {
    double whole;
    unsigned count;
    double sections[SECTIONS];
};

/* The interval is unknown where either side has fewer than LEAST_SECTIONS. */
struct nettest_impact impact_on_mean(const struct estimate *isolated, const struct estimate *loaded,
                                     enum nettest_units units);
struct nettest_impact impact_on_tail(const struct estimate *isolated, const struct estimate *loaded,
                                     enum nettest_units units);
