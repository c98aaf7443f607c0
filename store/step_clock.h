/*
 * A node's clock may be minutes off, as far as MUNGE allows, and may be set to anything while a
 * step runs. Slurm's times for the job, and this host's clock, say what can be true.
 */
#pragma once

#include "store/store.h"

/* Changes a step's start and end, and its ranks' starts, where they cannot be true. */
int step_clock_correct(struct store *store, struct bundle *bundle, struct error *err);

/* The moment whose day's sums a step's bundle goes to, in seconds since the epoch. */
time_t step_clock_counted(const struct bundle *bundle);
