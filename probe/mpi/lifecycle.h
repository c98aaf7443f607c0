/*
 * Starts and ends a rank's dump. It covers the time from the first MPI_Init or MPI_Session_init to
 * the last of their finalizations. None of these changes errno.
 */
#pragma once

#include "probe/mpi/library.h"

/* A wrapper's frame and return address. */
struct mark {
    const void *frame, *caller;
};

/* A before_ function returns false inside another tool's wrapper; if true, after_ must follow. */
bool before_init(struct mark mark);
void after_init(struct mark mark, int result);

void before_session_init(struct mark mark);
void after_session_init(struct mark mark, const session_handle *made);

bool before_finalize(struct mark mark);
bool before_session_finalize(struct mark mark, const session_handle *session);
void after_finalize(struct mark mark, int result);

void before_abort(struct mark mark);
void set_profiling_level(int level);

int read_counters(const void *comm, struct mpiacct_counters *counters);
