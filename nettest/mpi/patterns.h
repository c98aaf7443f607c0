/* One iteration of each test, as GPCNeT defines it. */
#pragma once

#include "nettest/mpi/team.h"
#include "nettest/stats/tally.h"

enum { LEFT, RIGHT, NEIGHBOURS };

struct pattern {
    void (*iterate)(const struct pattern *pattern);
    MPI_Comm comm;
    MPI_Win window;
    int size;
    char *send, *receive;
    int neighbours[NEIGHBOURS], targets[NEIGHBOURS]; /* in comm, and in window */
};

/* The pattern of a test, with its buffers but no neighbours yet. */
struct pattern pattern_new(const struct team *team, const struct group *group, enum test_id test);
void pattern_free(struct pattern *pattern);

struct scale pattern_scale(const struct options *options, enum test_id test, uint32_t nodes);

/* The size of each of a rank's two buffers, and of the window if the test uses it. */
size_t pattern_bytes(const struct options *options, enum test_id test, uint32_t nodes);
