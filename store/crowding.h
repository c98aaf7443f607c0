/* How a node's ranks of one world are bound to its CPUs. Table "part_usage" explains the figures.
 */
#pragma once

#include "store/load.h"

/* Text is NULL, and counts are UNKNOWN, unless every rank says where it may run. */
struct crowding {
    const char *crowded_cpus, *crowded_ranks;
    uint64_t crowded_cpu_count, crowded_threads;
};

struct crowding crowding_of(struct bundle *bundle, const struct part *part);
