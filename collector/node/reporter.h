/* A job's facts, which one of its nodes sends: once while the job runs, and once at its end. */
#pragma once

#include "collector/node/courier.h"
#include "collector/node/job_dir.h"

/*
 * Does what is due, if this node is the job's reporter. allocation is the job's list of nodes
 * as the epilog has it, or NULL. After a failure, a later call tries again.
 */
int reporter_run(struct courier *courier, const struct job_dir *job, const char *allocation,
                 struct error *err);

/* Whether slurmctld answers that no job of this id is running. */
bool reporter_finds_ended(const struct courier *courier, uint32_t job_id);
