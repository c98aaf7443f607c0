/* A thread's bytes and time in MPI, in intervals that double whenever they run out. */
#pragma once

#include <stdbool.h>

#include "common/dump/mpi.h"

/* Adds the busy_ns up to now_ns (since the epoch), and returns the point that now_ns lies in. */
struct dump_point *timeline_advance(struct dump_thread *record, uint64_t now_ns, uint64_t busy_ns);

/* Does the same if all of that time lies in the point last returned, and says whether it did. */
static inline bool timeline_extend(struct dump_thread *record, struct dump_point *present,
                                   uint64_t now_ns, uint64_t busy_ns)
{
    const uint64_t differences = (now_ns ^ (now_ns - busy_ns)) | (now_ns ^ record->seen_ns);

    if (record->count == 0 || differences >> (DUMP_POINT_SHIFT + record->shift))
        return false;
    record->seen_ns = now_ns;
    present->mpi_ns += busy_ns;
    return true;
}
