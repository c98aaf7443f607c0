#pragma once

#include "probe/shim/backend.h"

/* NULL for a call that has none. They lead straight to PMPI_X, so no other tool may be loaded. */
extern const function quick_wrappers[CALL_COUNT];
