/*
 * Shorter wrappers for the calls that can take nanoseconds. One of these counts a call that is not
 * to be timed and is like an earlier one, and leaves any other to the wrapper from the table.
 */
#pragma once

#include "probe/shim/backend.h"

/* NULL for a call that has none. They lead straight to PMPI_X, past any other tool. */
extern const function quick_wrappers[CALL_COUNT];
