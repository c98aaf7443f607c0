#include "report/nettest/views.h"

#include <stddef.h>

#define MAIN (COLUMN_DEFAULT | COLUMN_BRIEF)
#define NAME (MAIN | COLUMN_SHRINKS)

/* clang-format off */
#define RUN_COLUMNS(flags) \
    { "JobID", COLUMN_TEXT, flags, "the step that ran the test" }, \
    { "Run", COLUMN_INTEGER, 0, "which of the step's runs, from 1" }
#define TEST_COLUMNS \
    { "Test", COLUMN_TEXT, MAIN, "the test, such as ring-latency" }, \
    { "Size", COLUMN_BYTES, MAIN, "the size of its messages" }, \
    { "Units", COLUMN_TEXT, MAIN, "usec, or MiB/s per rank" }
#define SURVEY_COLUMNS \
    { "Latency", COLUMN_REAL, MAIN, "usec for an 8 B exchange; for a node, the median partner's" }, \
    { "Bandwidth", COLUMN_REAL, MAIN, "MiB/s per rank, each way at once; likewise" }, \
    { "Slowdown", COLUMN_REAL, MAIN, "how many times worse than typical the worse of the two is" }
/* clang-format on */

static const struct column test_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "Start", COLUMN_MOMENT, 0, "when the run began, or was imported" },
    { "Mode", COLUMN_TEXT, 0, "isolated, load or pair" },
    TEST_COLUMNS,
    { "Min", COLUMN_REAL, 0, "the least figure of any iteration without load" },
    { "Avg", COLUMN_REAL, MAIN, "the mean of the ranks' means without load" },
    { "Median", COLUMN_REAL, 0, "the median iteration" },
    { "P99", COLUMN_REAL, MAIN,
      "the 99th percentile of the slow tail: for a bandwidth, a low one" },
    { "P999", COLUMN_REAL, 0, "the 99.9th percentile, likewise" },
    { "Max", COLUMN_REAL, 0, "the greatest figure of any iteration" },
    { "WorstAvg", COLUMN_REAL, 0, "the slowest rank's mean" },
    { "Samples", COLUMN_COUNT, 0, "timed iterations, summed over ranks" },
    { "LoadedMin", COLUMN_REAL, 0, "Min under load" },
    { "LoadedAvg", COLUMN_REAL, COLUMN_DEFAULT, "Avg under load" },
    { "LoadedMedian", COLUMN_REAL, 0, "Median under load" },
    { "LoadedP99", COLUMN_REAL, COLUMN_SPARE, "P99 under load" },
    { "LoadedP999", COLUMN_REAL, 0, "P999 under load" },
    { "LoadedMax", COLUMN_REAL, 0, "Max under load" },
    { "LoadedWorstAvg", COLUMN_REAL, 0, "WorstAvg under load" },
    { "LoadedSamples", COLUMN_COUNT, 0, "Samples under load" },
    { "ImpactAvg", COLUMN_REAL, MAIN, "how many times worse Avg is under load" },
    { "ImpactAvgLow", COLUMN_REAL, 0, "the lower end of its 95% confidence interval" },
    { "ImpactAvgHigh", COLUMN_REAL, 0, "the upper end" },
    { "ImpactP99", COLUMN_REAL, COLUMN_SPARE, "how many times worse P99 is under load" },
    { "ImpactP99Low", COLUMN_REAL, 0, "the lower end of its 95% confidence interval" },
    { "ImpactP99High", COLUMN_REAL, 0, "the upper end" },
    { "Effect", COLUMN_TEXT, 0,
      "ImpactAvg in a word: none, unclear, faster, slight, moderate, high or severe" },
    { "EffectP99", COLUMN_TEXT, 0, "ImpactP99 in a word" },
    { "Baseline", COLUMN_REAL, 0, "the median Avg of the last comparable runs before this one" },
    { "LoadedBaseline", COLUMN_REAL, 0, "their median LoadedAvg" },
    { "BaselineRuns", COLUMN_INTEGER, 0, "how many such runs there were, up to five" },
    { "Regression", COLUMN_REAL, 0, "how many times worse than a baseline, if clearly so" },
    { "MsgRate", COLUMN_REAL, 0, "in a pair test, messages per second" },
    { "MsgUsec", COLUMN_REAL, 0, "in a pair test, usec per message" },
    { "MsgBandwidth", COLUMN_REAL, 0, "in a pair test, MiB/s, whatever the Units" },
    { "Percentile", COLUMN_REAL, 0, "in an import, the percentile that the tool printed" },
    { "PercentileUsec", COLUMN_REAL, 0, "a message's usec at that percentile" },
    { "Regions", COLUMN_COUNT, 0, "regions in the client's UCX registration cache afterwards" },
    { "RegionBytes", COLUMN_BYTES, 0, "their bytes" },
    { "Misses", COLUMN_COUNT, 0, "that cache's misses during the test" },
    { "Evictions", COLUMN_COUNT, 0, "its evictions during the test" },
    { "Skipped", COLUMN_TEXT, 0, "why the test has no figures" },
    { 0 },
};

static const struct column run_columns[] = {
    RUN_COLUMNS(MAIN),
    { "Start", COLUMN_MOMENT, MAIN, "when the run began, or was imported" },
    { "Mode", COLUMN_TEXT, MAIN, "isolated, load or pair" },
    { "NNodes", COLUMN_INTEGER, COLUMN_DEFAULT, "the number of nodes" },
    { "Latency", COLUMN_REAL, COLUMN_DEFAULT, "mean usec in its first test of latency" },
    { "Bandwidth", COLUMN_REAL, COLUMN_DEFAULT, "mean MiB/s per rank in its first of bandwidth" },
    { "Impact", COLUMN_REAL, COLUMN_DEFAULT, "the highest ImpactAvg of its tests" },
    { "Flag", COLUMN_TEXT, MAIN, "the first of regressed, slow-node, slow-uplink and incomplete" },
    { "Regression", COLUMN_REAL, COLUMN_SPARE, "the highest Regression of its tests" },
    { "RegressedTests", COLUMN_TEXT, 0, "the tests that regressed" },
    { "SlowNodes", COLUMN_TEXT, COLUMN_SPARE, "the nodes that were slow with every partner" },
    { "Verdict", COLUMN_TEXT, 0, "the result in words" },
    { "Problem", COLUMN_TEXT, 0, "why the run is incomplete" },
    { "User", COLUMN_TEXT, 0, "who ran or imported it" },
    { "Elapsed", COLUMN_SECONDS, 0, "how long it took" },
    { "NodeList", COLUMN_TEXT, 0, "its nodes" },
    { "Canaries", COLUMN_INTEGER, 0, "how many of them measured under load" },
    { "Ranks", COLUMN_INTEGER, 0, "the processes that took part" },
    { "Threads", COLUMN_INTEGER, 0, "in a pair test, the threads on each side" },
    { "Seed", COLUMN_INTEGER, 0, "--seed repeats its rings and roles" },
    { "Tool", COLUMN_TEXT, 0, "mpiacct-nettest, gpcnet, ucx_perftest or ucxx" },
    { "Version", COLUMN_TEXT, 0, "the tool's version" },
    { "MPI", COLUMN_TEXT, 0, "the MPI library and its version" },
    { "UCX", COLUMN_TEXT, 0, "the version of UCX" },
    { "Settings", COLUMN_TEXT, 0, "what else two runs must share to compare" },
    { "Switches", COLUMN_TEXT, 0, "the leaf switches of its nodes" },
    { "SlowUplinks", COLUMN_TEXT, COLUMN_SPARE, "the switches whose uplinks were slow" },
    { 0 },
};

static const struct column node_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "Node", COLUMN_TEXT, NAME, "the node" },
    { "Role", COLUMN_TEXT, COLUMN_DEFAULT, "under load, canary or congestor" },
    SURVEY_COLUMNS,
    { "Slow", COLUMN_TEXT, MAIN, "what was slow with every partner: latency, bandwidth, both, no" },
    { "Switch", COLUMN_TEXT, 0, "its leaf switch" },
    { 0 },
};

static const struct column switch_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "Switch", COLUMN_TEXT, NAME, "the switch" },
    { "Level", COLUMN_INTEGER, 0, "0 for a leaf" },
    { "NNodes", COLUMN_INTEGER, COLUMN_DEFAULT, "the test's nodes under it" },
    { "Latency", COLUMN_REAL, MAIN, "usec across its uplink, with its best partner" },
    { "Bandwidth", COLUMN_REAL, MAIN, "MiB/s per rank, likewise" },
    { "InsideLatency", COLUMN_REAL, COLUMN_SPARE, "usec between nodes under it" },
    { "InsideBandwidth", COLUMN_REAL, COLUMN_SPARE, "MiB/s per rank between them" },
    { "Pairs", COLUMN_INTEGER, 0, "pairs of nodes that filled the uplink" },
    { "FullBandwidth", COLUMN_REAL, 0, "MiB/s per rank then" },
    { "Slowdown", COLUMN_REAL, MAIN, "how many times worse across than inside" },
    { "Slow", COLUMN_TEXT, MAIN, "what was slow: latency, bandwidth, both, no" },
    { 0 },
};

static const struct column node_test_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "Node", COLUMN_TEXT, NAME, "the node" },
    TEST_COLUMNS,
    { "Avg", COLUMN_REAL, MAIN, "the mean of its ranks' means without load" },
    { "P99", COLUMN_REAL, MAIN, "the 99th percentile of their slow tail" },
    { "LoadedAvg", COLUMN_REAL, COLUMN_DEFAULT, "Avg under load" },
    { "LoadedP99", COLUMN_REAL, COLUMN_DEFAULT, "P99 under load" },
    { "Slowdown", COLUMN_REAL, COLUMN_SPARE, "how many times worse its Avg is than all nodes'" },
    { 0 },
};

static const struct column pair_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "Node", COLUMN_TEXT, NAME, "one node of one of the five worst pairs" },
    { "Partner", COLUMN_TEXT, NAME, "the other" },
    SURVEY_COLUMNS,
    { 0 },
};

static const struct column congestor_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "Congestor", COLUMN_TEXT, MAIN, "alltoall, incast, put-incast or get-broadcast" },
    { "Size", COLUMN_BYTES, 0, "the size of its messages" },
    { "NNodes", COLUMN_INTEGER, COLUMN_SPARE, "its nodes" },
    { "Test", COLUMN_TEXT, MAIN, "the test that ran beside it, if any" },
    { "Min", COLUMN_REAL, 0, "its least MiB/s per rank in any iteration" },
    { "Avg", COLUMN_REAL, MAIN, "its mean MiB/s per rank" },
    { "Median", COLUMN_REAL, 0, "its median iteration" },
    { "P99", COLUMN_REAL, COLUMN_SPARE, "the 99th percentile of its slow tail" },
    { "P999", COLUMN_REAL, 0, "the 99.9th" },
    { "Max", COLUMN_REAL, 0, "its greatest in any iteration" },
    { "WorstAvg", COLUMN_REAL, 0, "its slowest rank's mean" },
    { "Samples", COLUMN_COUNT, 0, "its timed iterations, summed over ranks" },
    { "Units", COLUMN_TEXT, COLUMN_DEFAULT, "of the next two: usec, or MiB/s per rank" },
    { "LoadedAvg", COLUMN_REAL, COLUMN_DEFAULT, "the test's mean during this congestor's turn" },
    { "LoadedP99", COLUMN_REAL, COLUMN_SPARE, "its 99th percentile then" },
    { "ImpactAvg", COLUMN_REAL, MAIN, "how many times worse than without load that mean is" },
    { "Skipped", COLUMN_TEXT, 0, "why the congestor did not run" },
    { 0 },
};

static const struct column job_columns[] = {
    RUN_COLUMNS(COLUMN_SEVERAL),
    { "OtherJobID", COLUMN_TEXT, MAIN, "a monitored step that ran at the same time" },
    { "User", COLUMN_TEXT, NAME, "its user" },
    { "Account", COLUMN_TEXT, COLUMN_SPARE, "its account" },
    { "App", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "its program" },
    { "NNodes", COLUMN_INTEGER, COLUMN_DEFAULT, "its number of nodes" },
    { "NodeList", COLUMN_TEXT, 0, "its job's nodes" },
    { "Overlap", COLUMN_SECONDS, COLUMN_DEFAULT, "how long both ran" },
    { "BytesDuring", COLUMN_BYTES, MAIN | COLUMN_SUMS,
      "its OffNodeBytes in that time, if it sent at an even pace", "is_share" },
    { "OffNodeBytes", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_SUMS,
      "all of its point-to-point bytes between nodes" },
    { "CollBytes", COLUMN_BYTES, COLUMN_SUMS, "all of its bytes in collectives" },
    { 0 },
};

const struct view nettest_by_test = { "nettest -j ID", "nettest/results", test_columns, NULL };
const struct view nettest_by_run = { "nettest --by=run", "nettest/runs", run_columns, NULL };
const struct view nettest_by_node = { "nettest --by=node", "nettest/nodes", node_columns,
                                      "-Slowdown" };
const struct view nettest_by_node_test = { "nettest --by=node-test", "nettest/node_results",
                                           node_test_columns, "-Slowdown" };
const struct view nettest_by_switch = { "nettest --by=switch", "nettest/switches", switch_columns,
                                        "-Slowdown" };
const struct view nettest_by_pair = { "nettest --by=pair", "nettest/pairs", pair_columns, NULL };
const struct view nettest_by_congestor = { "nettest --by=congestor", "nettest/congestors",
                                           congestor_columns, NULL };
const struct view nettest_by_job = { "nettest --by=job", "nettest/neighbours", job_columns,
                                     "-BytesDuring" };
