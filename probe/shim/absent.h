/*
 * The shim exports every MPI function ahead of all other libraries, so the dynamic linker binds to
 * it code that would have found stubs, another MPI, or nothing. These undo that, by writing to the
 * references of what is loaded. docs/shim.md says what they assume.
 */
#pragma once

#include "probe/shim/backend.h"

/* Corrects the references of what was loaded since the last call. Cheap if nothing was. */
void absent_catch_up(void);

void absent_correct_all(void);

/* Corrects all references, now that next, which must last, holds the MPI that is counted. */
void absent_settle(const call_table next);
