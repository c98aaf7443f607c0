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
 */
#pragma once

#include "store/store.h"

enum {
    SYNTHETIC_ROUNDS = 1000,
    SYNTHETIC_HALO_BYTES = 65536,
    SYNTHETIC_ROW_RANKS = 32,
    SYNTHETIC_SECONDS = 600,
};

struct synthetic {
    uint32_t job_id, step_id, restart, uid;
    uint32_t nodes, ranks_per_node;
    uint64_t start;                          /* seconds since the epoch */
    const char *user, *account, *name, *app; /* NULL for a default */
    const char *partition, *halo_name;
};

/* Each fills a bundle, ready to encode; free it with bundle_free. */
void synthetic_job(const struct synthetic *job, struct bundle *bundle);
void synthetic_node(const struct synthetic *job, uint32_t node_index, struct bundle *bundle);

/* Encodes, loads and frees a bundle. */
int load_and_free(struct store *store, struct bundle *bundle, struct error *err);

/* Loads the job's final facts and every node's bundle. */
int synthetic_load(struct store *store, const struct synthetic *job, struct error *err);
