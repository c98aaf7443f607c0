/* What slurmctld says of jobs. libslurm may hang or exit, so a node calls this in a child. */
#pragma once

#include "common/bundle/bundle.h"

struct slurm_job {
    struct bundle bundle; /* of the kind BUNDLE_JOB */
    bool is_running;
    /*
     * Its facts are those of a run that was requeued, but bundle.restart counts the next one, the
     * start is a forecast for that one, and the end is unknown.
     */
    bool is_requeued;
};

struct slurm_jobs {
    struct arena arena;
    LIST(struct slurm_job) jobs;
};

/*
 * One request. The id of an array or of a heterogeneous job brings all of its parts, and an id
 * that slurmctld does not know brings none. The result needs facts_free, even on failure.
 */
int facts_ask(struct slurm_jobs *result, uint32_t job_id, struct error *err);
void facts_free(struct slurm_jobs *result);

/* The one with that raw id, or NULL. */
struct slurm_job *facts_find(const struct slurm_jobs *result, uint32_t job_id);
