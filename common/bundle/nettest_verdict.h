/* What a network test's figures mean, in words. */
#pragma once

#include "common/bundle/nettest.h"

/*
 * "slight", "moderate", "high" or "severe"; "faster" under load; "none" if it cannot be told from
 * 1 and is at most slight, and "unclear" if it cannot but may be more. NULL if it is unknown.
 */
const char *nettest_effect(const struct nettest_impact *impact);

/* Sentences, one to a line, on load, slow nodes and what went wrong. NULL if there is no news. */
const char *nettest_verdict(struct arena *arena, const struct nettest_run *run);

/* How many times worse than reference a figure is: above 1 if it is slower. */
static inline double nettest_times_worse(double figure, double reference, uint32_t units)
{
    return units == UNITS_USEC ? figure / reference : reference / figure;
}
