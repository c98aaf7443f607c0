/* Asks slurmctld about jobs. libslurm may hang or exit, so a node calls this in a child process. */
#pragma once

#include "common/bundle/bundle.h"

struct slurm_job {
    struct bundle bundle; /* of the kind BUNDLE_JOB */
    bool is_running;
    /*
     * The job was requeued. The facts describe the run that just ended, but bundle.restart and the
     * start time already refer to the next run, and the time of the answer stands in for the end.
     */
    bool is_requeued;
};

struct slurm_jobs {
    struct arena arena;
    LIST(struct slurm_job) jobs;
};

/*
 * Makes one RPC. The id of an array or a heterogeneous job returns all its components, and an
 * unknown id returns none. The result needs facts_free, even on failure.
 */
int facts_ask(struct slurm_jobs *result, uint32_t job_id, struct error *err);
void facts_free(struct slurm_jobs *result);

/* The one with that raw id, or NULL. */
struct slurm_job *facts_find(const struct slurm_jobs *result, uint32_t job_id);
