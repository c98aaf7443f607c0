/*
 * The run's record: printed at the end and, if the step is monitored, left in its dump directory.
 * One process keeps it. Any thread of any process may give up.
 */
#pragma once

#include "common/bundle/nettest.h"
#include "nettest/options.h"

/* Starts the record in this process, with the facts that all modes share. */
struct nettest_run *record_start(struct arena *arena, const struct options *options);

/* Adds to what two runs must share to compare. */
void record_setting(struct arena *arena, struct nettest_run *run, const char *setting);

/* Keeps the results so far, so that a run that is killed or gives up does not lose them. */
void record_checkpoint(struct nettest_run *run);

/* Returns the exit status, which is a failure if nothing was measured or the record was lost. */
int record_finish(struct nettest_run *run);

/* Says why, finishes the record as of its last checkpoint, and ends the process with status 1. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));
