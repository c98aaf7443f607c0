/* How the useful time, which is the time outside MPI, is spread over some ranks of one world. */
#pragma once

#include "common/bundle/traffic.h"

struct work_extreme {
    uint64_t ns;
    uint32_t rank;      /* of two equal ones, the lower */
    uint64_t second_ns; /* the nearest of another rank; UNKNOWN if there is none */
};

struct work {
    uint64_t useful_ns, counted_ns; /* summed over the ranks */
    struct work_extreme most, least;
    uint64_t longest_ns; /* the most time that one rank was counted */
    bool threaded;       /* a rank called MPI from several threads */
    uint64_t least_paused_ns, most_paused_ns;
};

/* UNKNOWN if its calls were not timed, or it ended in a call without saying when. */
uint64_t rank_useful_ns(const struct rank_record *rank);

/* The ranks are in rank order. Returns false if the useful time of any is unknown. */
bool work_of(const struct rank_record *ranks, size_t count, struct work *work);
