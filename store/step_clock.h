/*
 * A node's clock may be minutes off, as far as MUNGE allows, and may be set to anything while a
 * step runs. Slurm's times for the job, and this host's clock, say what can be true.
 */
#pragma once

#include "store/load.h"

/* Changes a step's start and end where they cannot be true. */
int step_clock_correct(struct load *load, struct error *err);

/* A rank's start, moved with its step. The record keeps its own, by which other sections name it.
 */
uint64_t step_clock_rank_start(const struct load *load, const struct rank_record *rank);

/* The moment whose day's sums a step's bundle goes to, in seconds since the epoch. */
time_t step_clock_counted(const struct bundle *bundle);
