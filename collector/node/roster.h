/* The collector's side of a job's roster (see common/roster.h). */
#pragma once

#include "collector/node/job_dir.h"
#include "common/bundle/bundle.h"

/* Adds to a job's facts what this node knows of its steps. */
void roster_describe(struct bundle *facts, const struct job_dir *job);

/*
 * Whether this node ran the ended job's script, and that started monitored steps. They may all
 * have run elsewhere, but only this node knows of every one, so it must send the job's facts.
 */
bool roster_is_owed(const struct job_dir *job);

/* Whether the job has had one step, whose srun made the allocation. */
bool roster_has_only_step(const struct job_dir *job);
