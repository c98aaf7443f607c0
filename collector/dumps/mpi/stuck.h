/* The calls in a dump that never returned. */
#pragma once

#include "collector/dumps/mpi/records.h"

/* When the call that a thread is in began, to within a tick; 0 if it is in none, or unknown. */
uint64_t dump_call_start_ns(const struct dump_thread *thread);

/* When a rank that did not finalize was last known to live. A running one lives now. */
uint64_t dump_last_alive_ns(const struct bundle *bundle, const struct dump_records *records);

/*
 * Sets rank->stuck, and adds the calls' time to their operations and to the timeline. The rank has
 * its end, and a communicator for each of the dump's. The witness's call comes first.
 */
void dump_add_stuck(struct bundle *bundle, struct rank_record *rank,
                    const struct dump_records *records, const struct dump_thread *witness);
