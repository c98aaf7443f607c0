/* The command line of mpiacct-nettest. */
#pragma once

#include <stdio.h>

#include "common/error.h"
#include "nettest/tests.h"

enum { EXIT_USAGE = 2 };

enum {
    MAX_MESSAGE_SIZE = 1 << 30,
    MAX_CONGESTOR_SIZE = 16 << 20,
    MAX_THREADS = 256,
    MAX_WINDOW = 1024,
    MAX_COUNT = 1000000000,
    MAX_SECONDS = 86400,
};

enum progress_mode {
    PROGRESS_POLLING,
    PROGRESS_BLOCKING,
    PROGRESS_WAIT,
    PROGRESS_THREAD_POLLING,
    PROGRESS_THREAD_BLOCKING,
    PROGRESS_MODES
};

extern const char *const progress_names[PROGRESS_MODES];

/* A count that was not given is UNKNOWN. */
struct options {
    enum nettest_mode mode;
    bool help, version, verbose;
    uint64_t time_ms;
    unsigned tests; /* a bit for each enum test_id */
    uint64_t iterations;
    uint64_t sizes[SIZES];

    /* isolated and load */
    uint64_t seed, rings;
    bool node_per_rank;
    const char *canaries;
    unsigned congestors; /* a bit for each enum congestor */

    /* pair */
    const char *host, *listen;
    uint64_t port, timeout_ms;
    uint64_t first_size, last_size; /* a sweep for both tests, in place of sizes */
    uint64_t warmup, threads, window;
    enum progress_mode progress;
    bool both_ways, fresh_buffers, verify;
};

int options_parse(struct options *options, int argc, char **argv, struct error *err);
void options_print_help(FILE *out);
