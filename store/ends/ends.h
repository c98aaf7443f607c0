/*
 * Finds the ends that no node reported, because the job's first node died, rebooted or lost its
 * outbox. Whoever owns the database does that for all jobs at once, so no node has to ask.
 */
#pragma once

#include "store/store.h"

/*
 * Asks Slurm about the jobs whose end or state is missing, if there are any, and stores what it
 * learns. Adds to *ended how many jobs changed, also on failure. May take a minute for each
 * cluster.
 */
int ends_settle(struct store *store, uint64_t *ended, struct error *err);

/* Of the processes that share a database, one gets true in each interval in which there is work. */
bool ends_take_turn(struct store *store, uint64_t interval_ms);
