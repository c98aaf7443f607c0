/*
 * Collects what lies in RunDir. Each function logs its failures, and returns how many steps or
 * facts are still undelivered.
 */
#pragma once

#include "collector/node/courier.h"

/* Collects the step with this dump directory, and sends its job's facts if they are due. */
size_t sweep_step(struct courier *courier, const char *dump_dir);

/*
 * Sends a job's facts if they are due, and collects its ended steps. If the job has ended, collects
 * all its steps and removes its directory. allocation is as for reporter_run.
 */
size_t sweep_job(struct courier *courier, const char *job_dir, const char *allocation);

/* Collects what earlier hooks left behind: a flush visits every job, and a hook one ended job. */
size_t sweep_leftovers(struct courier *courier);
