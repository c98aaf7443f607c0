/*
 * The regions that a program names. Each name counts how deep its thread is in it, so there is no
 * stack to overflow, and regions that cross or recurse are still measured rightly.
 */
#pragma once

#include "probe/count/thread.h"

/* The name ends at a NUL, or after max_length bytes. Returns false before counting has begun. */
bool region_mark(bool begins, const char *name, size_t max_length);

/* IPM's MPI_Pcontrol(1, name) and MPI_Pcontrol(-1, name), if asked for. name may be anything. */
void region_mark_by_pcontrol(int level, const void *name);

/* For a thread that is ending. */
void regions_close(struct thread *thread);
