/* A thread's bytes and time in MPI, in intervals that double whenever they run out. */
#pragma once

#include "common/dump.h"

/* Adds the busy_ns up to now_ns (since the epoch), and returns the point that now_ns lies in. */
struct dump_point *timeline_advance(struct dump_thread *record, uint64_t now_ns, uint64_t busy_ns);
