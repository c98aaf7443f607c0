/* The ranks that take part, by node. The n-th ranks of all nodes form lane n. */
#pragma once

#include <mpi.h>

#include "nettest/options.h"
#include "nettest/tiers.h"

enum { ROOT = 0 };

struct team {
    const struct options *options;
    struct arena arena;
    uint64_t seed;
    MPI_Comm all;     /* by node; MPI_COMM_NULL in a node's surplus ranks */
    MPI_Comm on_node; /* by lane */
    MPI_Comm leaders; /* the first lane; MPI_COMM_NULL in the others */
    uint32_t node, nodes, lane, lanes;
    struct nettest_run *run;       /* in the root alone */
    struct tier tiers[MOST_TIERS]; /* set by the survey */
    uint32_t tier_count;

    int64_t deadline;         /* by now_ns */
    unsigned shares_left;     /* the measurements to come, which divide the time left among them */
    double slowest_bandwidth; /* of any pair in the survey, in MiB/s */

    MPI_Win window;
    const char *no_window; /* why there is none */
};

/* Some of the nodes, which run a test or a congestor together, each lane by itself. */
struct group {
    MPI_Comm all, lane;
    uint32_t size, position;
    const uint32_t *nodes; /* by position */
};

/* Collective over MPI_COMM_WORLD. Starts the record, with the nodes' names. */
void team_form(struct team *team, const struct options *options);
void team_free(struct team *team);

/* Sets up the window that all one-sided traffic uses, or else no_window. */
void team_open_window(struct team *team, size_t bytes);

/* A group's member of this lane, as a target in the window. */
int team_target(const struct team *team, const struct group *group, uint32_t position);

/* The nanoseconds that the next measurement may take; the same in all ranks, and 0 if none. */
int64_t team_take_share(struct team *team);

/* Collective over the team. Nodes that give the same list form a group; each must be in its own. */
struct group group_form(const struct team *team, const uint32_t *nodes, uint32_t size);
void group_free(struct group *group);

/* A barrier that sleeps instead of spinning, to leave the CPU to ranks that still measure. */
void wait_gently(MPI_Comm comm);
