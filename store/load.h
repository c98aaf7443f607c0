/* Turns each part of a step's bundle into rows. Called once per bundle, inside its transaction. */
#pragma once

#include "store/store.h"

/* How far apart two hosts' clocks can be. MUNGE, and so Slurm, allows no more. */
enum { CLOCK_SKEW_SECONDS = 300 };

/* Set if the step had to be moved into its job: see step_clock.h. */
struct step_move {
    bool is_moved;
    uint64_t given_start_ns; /* the step's, by its node's clock */
    uint64_t last_ns;        /* nothing in it can have started later */
};

struct load {
    struct store *store;
    struct bundle *bundle;
    int64_t step, bundle_id; /* ids in the tables "step" and "bundle" */
    struct step_move move;
};

int load_traffic(const struct load *load, struct error *err);

/* A bundle's ranks of one world, in rank order, and their rows. */
struct part {
    int64_t id, world;
    const struct rank_record *ranks;
    size_t count;
};

/*
 * How a kind of data becomes rows, and merges there with other nodes'. kinds/NAME.c defines
 * store_kind_NAME, and is found by its file name. Both functions are optional, and are called only
 * for a bundle that has such data; for every bundle if data is NULL.
 */
struct store_kind {
    const struct data_kind *data;
    bool keeps_bundle; /* store/tables/ reads it, so the bundle is stored even without ranks */
    int (*load_part)(const struct load *load, const struct part *part, struct error *err);
    int (*load)(const struct load *load, struct error *err); /* after all parts */
};

/* Calls each kind's load_part. */
int load_kinds_of_part(const struct load *load, const struct part *part, struct error *err);

int load_comms(const struct load *load, const struct part *part, struct error *err);

/* Takes what the part exchanged with other steps' ranks on the same node off the off-node bytes. */
int load_siblings(const struct load *load, const struct part *part, struct error *err);

/* Sums the traffic through each switch, for the runs that this bundle completes. After the kinds.
 */
int load_uplinks(const struct load *load, struct error *err);

/* The value of world.key for one of a bundle's ranks. */
struct value world_key(const struct bundle *bundle, const struct rank_record *rank);

/* Joins a step's bundle to its job and step, and sets the ids. Returns 1 if it is stored already.
 */
int place_step(struct load *load, struct error *err);
/* Stores a BUNDLE_JOB, and moves to that run of the job the steps that belong to it. */
int place_job(struct store *store, const struct bundle *bundle, struct error *err);

int load_roster(struct store *store, const struct bundle *bundle, int64_t job, struct error *err);
int load_job_details(struct store *store, const struct bundle *bundle, int64_t job,
                     struct error *err);
