/* Turns each part of a step's bundle into rows. Called once per bundle, inside its transaction. */
#pragma once

#include "store/store.h"

/* How far apart two hosts' clocks can be. MUNGE, and so Slurm, allows no more. */
enum { CLOCK_SKEW_SECONDS = 300 };

struct load {
    struct store *store;
    struct bundle *bundle;
    int64_t step, bundle_id; /* ids in the tables "step" and "bundle" */
};

int load_traffic(const struct load *load, struct error *err);
int load_rcache(const struct load *load, struct error *err);
int load_nettest(const struct load *load, struct error *err);

/* A bundle's ranks of one world, in rank order, and their rows. */
struct part {
    int64_t id, world;
    const struct rank_record *ranks;
    size_t count;
};

int load_comms(const struct load *load, const struct part *part, struct error *err);

/* Takes what the part exchanged with other steps' ranks on the same node off the off-node bytes. */
int load_siblings(const struct load *load, const struct part *part, struct error *err);

/* The value of world.key for one of a bundle's ranks. */
struct value world_key(const struct bundle *bundle, const struct rank_record *rank);

/* Joins a step's bundle to its job and step, and sets the ids. Returns 1 if it is stored already.
 */
int place_step(struct load *load, struct error *err);
/* Stores a BUNDLE_JOB, and moves to that run of the job the steps that belong to it. */
int place_job(struct store *store, const struct bundle *bundle, struct error *err);
