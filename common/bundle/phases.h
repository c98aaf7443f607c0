/* Who worked when: for each interval of a run, its busiest rank, and how busy the next one was. */
#pragma once

#include "common/bundle/kind.h"
#include "common/bundle/traffic.h"

enum { TAG_PHASES = 14, PHASE_WHOLE = 1000 };

/* The shares of the interval that were spent outside MPI, out of PHASE_WHOLE. */
struct phase_point {
    uint32_t most, rank;
    uint32_t second;
};

/* Of some ranks of one world. The intervals are those of a struct timeline. */
struct phases {
    uint64_t world;
    uint64_t ranks;
    uint32_t shift;
    uint64_t first;
    LIST(struct phase_point) points;
    const struct bytes *unread;
};

/* One process's own, until bundle_finish has told which world it is of. */
struct process_phases {
    uint32_t pid;
    uint64_t start_ns;
    struct phases phases;
};

struct phases_section {
    LIST(struct process_phases) processes; /* not encoded */
    LIST(struct phases) worlds;
    const struct bytes *unread;
};

extern const struct data_kind data_kind_phases;

/* Adds other ranks to sum, which starts out zeroed, and grows coarser as far as it must. */
void phases_add(struct arena *arena, struct phases *sum, const struct phases *part);

/* Table "world_phases" explains these. */
struct serial_phases {
    uint64_t interval_ns, busiest_ns, parallel_ns;
    uint64_t rank, rank_ns;                /* the rank is UNKNOWN if no interval is serial */
    uint64_t stretch_start_ns, stretch_ns; /* the start likewise */
};

struct serial_phases phases_judge(const struct phases *phases);
