/* Starts and ends a rank's dump. frame is that of the wrapper. None of these changes errno. */
#pragma once

#include "probe/shim/backend.h"

/* Returns whether this call starts the counting, in which case after_init must follow. */
bool before_init(const void *frame);
void after_init(int result);

void after_session_init(void);

/* With a NULL frame, the calls of callbacks that MPI_Finalize runs count as the program's own. */
void before_finalize(const void *frame);
void after_finalize(int result);

void before_abort(const void *frame);
void set_profiling_level(int level);

int read_counters(const void *comm, struct mpiacct_counters *counters);
