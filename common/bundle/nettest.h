/*
 * Results of network tests, ours and imported ones. Any uint64_t may be UNKNOWN, any double NaN
 * and any text NULL, unless its comment says otherwise. No figure is negative or infinite.
 */
#pragma once

#include "common/bundle/kind.h"

#define TEST_RING_LATENCY "ring-latency"
#define TEST_RING_BANDWIDTH "ring-bandwidth"
#define TEST_RING_BANDWIDTH_SYNC "ring-bandwidth-sync"
#define TEST_NATURAL_BANDWIDTH "natural-bandwidth"
#define TEST_GET_LATENCY "get-latency"
#define TEST_PUT_BANDWIDTH "put-bandwidth"
#define TEST_ALLREDUCE "allreduce"
#define TEST_ALLTOALL "alltoall"
#define TEST_TAG_LATENCY "tag-latency"
#define TEST_TAG_BANDWIDTH "tag-bandwidth"

/* With only two nodes, there is no telling which of them makes the link slow. */
enum { LEAST_NODES_TO_BLAME = 3 };

enum nettest_mode { NETTEST_ISOLATED, NETTEST_LOAD, NETTEST_PAIR, NETTEST_MODES };

/* MiB/s are per rank. */
enum nettest_units { UNITS_USEC, UNITS_MIB_PER_SECOND, NETTEST_UNITS };

enum congestor {
    CONGESTOR_ALLTOALL,
    CONGESTOR_INCAST,
    CONGESTOR_PUT_INCAST,
    CONGESTOR_GET_BROADCAST,
    CONGESTORS
};

extern const char *const nettest_mode_names[NETTEST_MODES];
extern const char *const nettest_unit_names[NETTEST_UNITS];
extern const char *const congestor_names[CONGESTORS];

/* The percentiles are of the slow tail, so for a bandwidth they lie below the median. */
struct nettest_figures {
    uint64_t samples;
    double min, avg, median, p99, p999, max;
    double worst_avg; /* the mean of the slowest rank */
};

extern const struct nettest_figures nettest_unknown_figures;

/* How many times worse under load, with a 95% confidence interval. */
struct nettest_impact {
    double factor, low, high;
};

/* One congestor while one test ran. */
struct nettest_congestion {
    uint32_t congestor;                /* enum congestor */
    struct nettest_figures throughput; /* the congestor's own, in MiB/s */
    struct nettest_figures canaries;   /* the test's during its turn, if congestors took turns */
};

/* One node's share of a result. */
struct nettest_node_result {
    uint32_t node; /* an index into the run's nodes */
    double avg, p99, loaded_avg, loaded_p99;
};

/* What a test between two processes says of its messages, whatever the result's units. */
struct nettest_messages {
    double usec, mib_per_second, per_second;
    double percentile, percentile_usec; /* 50 and the median time, for example */
};

/* UCX's registration cache: its contents when a test ended, and its events during the test. */
struct nettest_rcache {
    uint64_t regions, bytes, misses, evictions;
};

/* A run has one result per test and size. */
struct nettest_result {
    const char *test;    /* one of TEST_*, or another tool's name; never NULL */
    uint64_t size;       /* of a message, in bytes */
    uint32_t units;      /* enum nettest_units */
    const char *skipped; /* why figures are missing */
    struct nettest_figures isolated, loaded;
    struct nettest_impact impact_avg, impact_p99; /* in an import, as printed */
    struct nettest_messages messages;
    struct nettest_rcache rcache;
    LIST(struct nettest_congestion) congestion;
    LIST(struct nettest_node_result) nodes;
    const struct bytes *unread; /* see codec_end_added */
};

struct nettest_congestor {
    uint32_t congestor; /* enum congestor */
    uint64_t size, nodes;
    const char *skipped;
    struct nettest_figures alone; /* its throughput without canaries, in MiB/s */
};

/* Latency and bandwidth are medians over the node's partners in a survey of pairs. */
struct nettest_node {
    const char *name; /* never NULL */
    bool canary;
    double latency, bandwidth;
    bool slow_latency, slow_bandwidth; /* it stands out from the other nodes */
    uint64_t leaf;                     /* an index into the run's switches */
};

/* A switch above some of the run's nodes. Table "nettest_switch" explains the figures. */
struct nettest_switch {
    const char *name; /* never NULL */
    uint64_t height, nodes;
    double inside_latency, inside_bandwidth, latency, bandwidth;
    uint64_t streams;
    double full_bandwidth, typical_full_bandwidth; /* the latter of all switches of that height */
    bool slow_latency, slow_bandwidth, slow_when_full;
    const struct bytes *unread; /* see codec_end_added */
};

static inline bool nettest_switch_is_slow(const struct nettest_switch *result)
{
    return result->slow_latency || result->slow_bandwidth || result->slow_when_full;
}

/* One of the survey's worst pairs. */
struct nettest_pair {
    uint32_t first, second; /* indexes into the run's nodes */
    double latency, bandwidth;
};

struct nettest_run {
    const char *tool; /* "mpiacct-nettest", "gpcnet", "ucx_perftest" or "ucxx"; never NULL */
    const char *tool_version;
    uint32_t mode;             /* enum nettest_mode */
    uint64_t start_ns, end_ns; /* since the epoch */
    uint64_t seed;
    uint64_t node_count, canary_count, ranks, threads;
    const char *node_list;
    const char *mpi_library, *ucx_version; /* "Open MPI 4.1.4", "1.13.1" */
    const char *settings; /* what else two runs must share to compare: "both ways, wait" */
    const char *problem;  /* why the run ended early */
    double typical_latency, typical_bandwidth; /* the medians of the nodes' figures */
    LIST(struct nettest_result) results;
    LIST(struct nettest_congestor) congestors;
    LIST(struct nettest_node) nodes;
    LIST(struct nettest_pair) worst_pairs; /* the worst first */
    LIST(struct nettest_switch) switches;  /* by height, the leaves first */
    const struct bytes *unread;            /* see codec_end_added */
};

struct nettest_section {
    LIST(struct nettest_run) runs;
    const struct bytes *unread; /* see codec_end_added */
};

/* Each appends a record in which all else is unknown. Its address holds until the next one. */
struct nettest_run *nettest_add_run(struct arena *arena, struct nettest_section *section,
                                    const char *tool, enum nettest_mode mode);
struct nettest_result *nettest_add_result(struct arena *arena, struct nettest_run *run,
                                          const char *test, uint64_t size,
                                          enum nettest_units units);
struct nettest_congestor *nettest_add_congestor(struct arena *arena, struct nettest_run *run,
                                                enum congestor congestor);
struct nettest_congestion *nettest_add_congestion(struct arena *arena,
                                                  struct nettest_result *result,
                                                  enum congestor congestor);
struct nettest_node *nettest_add_node(struct arena *arena, struct nettest_run *run,
                                      const char *name);

/* This one starts with 0 nodes. */
struct nettest_switch *nettest_add_switch(struct arena *arena, struct nettest_run *run,
                                          const char *name, uint32_t height);

void nettest_run_code(struct codec *codec, struct nettest_run *run);

enum { TAG_NETTEST = 5, SECTION_NETTEST = SECTION(TAG_NETTEST) };

extern const struct data_kind data_kind_nettest;

static inline struct nettest_section *bundle_nettest(struct bundle *bundle)
{
    return bundle_data(bundle, &data_kind_nettest);
}
