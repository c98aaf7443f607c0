/* The one call into the partitioner, METIS, which a build may lack. */
#pragma once

#include <stdbool.h>

#include "common/error.h"
#include "report/placement/graph.h"

/* Fails, with the way out, in a build without METIS. */
int bisect_available(struct error *err);

/*
 * Sets side[r] to 0 for about left ranks and to 1 for the others, with few bytes between the two.
 * More tries take longer and cut less. The same input gives the same result.
 */
int bisect(const struct graph *graph, uint32_t left, unsigned tries, uint32_t *side,
           struct error *err);
