/*
 * Finds slow nodes and pairs in a survey. A ring cannot do that, since all of its ranks end up at
 * the pace of the slowest; in the survey, nodes meet in pairs that wait for nobody else.
 */
#pragma once

#include "common/bundle/nettest.h"

enum { SURVEY_ROUNDS = 12, WORST_PAIRS = 5 };

/* A node is slow if, even with its best partner, it is this many times worse than is typical. */
#define SLOW_LATENCY_FACTOR 2.0
#define SLOW_BANDWIDTH_FACTOR 1.5

/* One node's rounds. The figures are NaN where it had no partner. */
struct meetings {
    uint32_t partners[SURVEY_ROUNDS];
    double latency[SURVEY_ROUNDS], bandwidth[SURVEY_ROUNDS];
};

/* Of the figures that are known. Of two middle ones it takes the better. */
double outliers_median(const double *figures, size_t count, enum nettest_units units);

/* Fills the run's typical figures, its nodes' and its worst pairs, from an item for each node. */
void outliers_find(struct arena *arena, struct nettest_run *run, const struct meetings *meetings);
