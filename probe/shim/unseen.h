/* Notices, when a process ends, MPI calls that did not pass through the shim. */
#pragma once

#include <stdbool.h>

#include "probe/shim/backend.h"

/* Takes the functions that the shim counts, or NULL if it counts none. */
void unseen_note_start(const call_table counted);
bool unseen_start_was_noted(void);

/* Leaves a dump that says so, if there were any. */
void unseen_report(void);
