/* The table of tests. Sizes and counts for the MPI ones are GPCNeT's, so that figures compare. */
#pragma once

#include "common/bundle/nettest.h"

enum test_id {
    RING_LATENCY,
    GET_LATENCY,
    RING_BANDWIDTH,
    PUT_BANDWIDTH,
    RING_BANDWIDTH_SYNC,
    NATURAL_BANDWIDTH,
    ALLREDUCE,
    ALLTOALL,
    TAG_LATENCY,
    TAG_BANDWIDTH,
    TESTS
};

/* Sets of tests, a bit each. */
enum {
    MPI_TESTS = (1 << TAG_LATENCY) - 1,
    CANARY_TESTS = 1 << RING_LATENCY | 1 << RING_BANDWIDTH_SYNC | 1 << ALLREDUCE,
    ONE_SIDED_TESTS = 1 << GET_LATENCY | 1 << PUT_BANDWIDTH,
    PAIR_TESTS = 1 << TAG_LATENCY | 1 << TAG_BANDWIDTH,
};

enum size_kind {
    SIZE_LATENCY,
    SIZE_BANDWIDTH,
    SIZE_ALLREDUCE,
    SIZE_ALLTOALL,
    SIZE_CONGESTOR,
    SIZES
};

struct test {
    const char *name;
    enum nettest_units units;
    enum size_kind size;
    uint32_t iterations, warmup; /* on each ring */
};

extern const struct test tests[TESTS];
