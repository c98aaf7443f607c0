/*
 * Tells the program's calls from those that the MPI library and other PMPI tools make themselves.
 * The depth of the stack cannot, because of callbacks, exceptions and user-level threads. The code
 * that a call returns to can.
 */
#pragma once

#include "probe/count/thread.h"
#include "probe/shim/backend.h"

/* Returns whether another PMPI tool is loaded, in which case every call's caller is looked at. */
bool callers_open(const struct backend *backend);

/* caller is the return address. It leaves errno alone. */
bool caller_is_program(struct thread *thread, const void *caller, int call_id);
