/*
 * A made-up halo-exchange job whose figures follow from arithmetic. Ranks are placed in blocks on
 * nodes n1, n2 and so on. In each of SYNTHETIC_ROUNDS rounds every rank
 *
 *   - sends SYNTHETIC_HALO_BYTES on "halo" to the ranks 1, 8 and 64 before and after it, round the
 *     world, leaving out distances of half the world or more;
 *   - joins an 8-byte MPI_Allreduce on MPI_COMM_WORLD;
 *   - joins an MPI_Alltoall, of 1,024 bytes a rank, on its "row" of SYNTHETIC_ROW_RANKS ranks.
 *
 * Rank 0 also broadcasts 4,096 bytes once. Times are noisy, as real ones are, and seeded by job_id.
 * The last members of struct synthetic give it other shapes.
 */
#pragma once

#include "store/store.h"

enum {
    SYNTHETIC_ROUNDS = 1000,
    SYNTHETIC_HALO_BYTES = 65536,
    SYNTHETIC_ROW_RANKS = 32,
    SYNTHETIC_SECONDS = 600,
    SYNTHETIC_HEAVY_TIMES = 20,
    SYNTHETIC_LEAF_NODES = 32,
    SYNTHETIC_REGIONS = 4,
    SYNTHETIC_GROUP_RANKS = 4,
};

struct synthetic {
    uint32_t job_id, step_id, restart, uid;
    uint32_t nodes, ranks_per_node;
    uint64_t start;                          /* seconds since the epoch */
    const char *user, *account, *name, *app; /* NULL for a default */
    const char *partition, *halo_name;

    uint32_t seconds; /* of a step; 0 for SYNTHETIC_SECONDS */
    uint32_t steps;   /* unless 0, the job has the steps 0 to steps - 1, one after another */
    uint32_t array_job_id, array_task_id; /* a task of that array, unless its id is 0 */
    uint32_t comms; /* so many more communicators, each of SYNTHETIC_GROUP_RANKS ranks */
    bool dense;     /* on "halo", every rank sends to every other */
    /*
     * Each pair has a size of message of its own, from half of SYNTHETIC_HALO_BYTES to all of it.
     * Of N ranks, N / 3 also sends SYNTHETIC_HEAVY_TIMES that to 2 * N / 3. Waits differ fourfold.
     */
    bool uneven;
    bool evidence; /* every other kind of data that a node records, and the job's roster */
    bool hung; /* it was killed after each rank had waited for the next for a quarter of its run */
    bool troubled; /* links have errors, a registration fails, and a hung rank waits for any */
    uint32_t
        leaf_nodes; /* under each of the switches leaf0, leaf1...; 0 for SYNTHETIC_LEAF_NODES */
};

/* The size of the messages from one rank to another on "halo", if it sends any. */
uint64_t synthetic_message_bytes(const struct synthetic *job, uint32_t from, uint32_t to);

/* Each fills a bundle, ready to encode; free it with bundle_free. */
void synthetic_job(const struct synthetic *job, struct bundle *bundle);
void synthetic_node(const struct synthetic *job, uint32_t node_index, struct bundle *bundle);

/* Encodes, loads and frees a bundle. */
int load_and_free(struct store *store, struct bundle *bundle, struct error *err);

/* Loads the job's final facts and every node's bundle, of step_id or else of all its steps. */
int synthetic_load(struct store *store, const struct synthetic *job, struct error *err);
