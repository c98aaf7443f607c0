/* What the collector does in RunDir. Each logs its failures, and returns how many things wait. */
#pragma once

#include "collector/node/courier.h"

/* The step with this dump directory, and its job's facts if they are due. */
size_t sweep_step(struct courier *courier, const char *dump_dir);

/*
 * A job's facts if they are due, and its steps that have ended. If the job has ended, that is all
 * of them, and its directory goes. allocation is as for reporter_run.
 */
size_t sweep_job(struct courier *courier, const char *job_dir, const char *allocation);

/* What earlier hooks left of jobs: a flush looks at all, and a hook at one that has ended. */
size_t sweep_leftovers(struct courier *courier);
