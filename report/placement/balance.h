/* Makes a rough bisection exact. */
#pragma once

#include "report/placement/graph.h"

/* Leaves exactly left ranks with side 0, and then trades ranks for as long as that cuts less. */
void balance_exactly(const struct graph *graph, uint32_t left, uint32_t *side);
