/*
 * One node of each job, its reporter, sends the job's facts from slurmctld: once while the job
 * runs, and once at its end.
 */
#pragma once

#include "collector/node/courier.h"
#include "collector/node/job_dir.h"

/*
 * Sends the facts if this node is the job's reporter and they are due. allocation is the job's node
 * list from the epilog's environment, or NULL. After a failure, a later call tries again.
 */
int reporter_run(struct courier *courier, const struct job_dir *job, const char *allocation,
                 struct error *err);

/* Whether slurmctld answers that no job of this id is running. */
bool reporter_finds_ended(const struct courier *courier, uint32_t job_id);
