/* What the call that a thread is in waits for. */
#pragma once

#include "collector/dumps/mpi/records.h"

/*
 * Fills call->waits, given call->op. Returns the offset of the one communicator that the call is
 * on, or 0. Needs rank->stuck.entered.
 */
uint32_t dump_add_waits(struct arena *arena, struct stuck_call *call,
                        const struct rank_record *rank, const struct dump_records *records,
                        const struct dump_current *current);

/* Adds the rank's posted messages to call->waits. */
void dump_add_posted(struct arena *arena, struct stuck_call *call, const struct rank_record *rank,
                     const struct dump_records *records);

/* Whether every member of a communicator makes this call, and in the same order. */
bool op_is_collective(uint32_t op);
