/* Which steps are monitored, by the option and the site's configuration. */
#pragma once

#include "plugin/directories.h"
#include "plugin/job.h"

/* Whether a user's choice may leave out what the site monitors. */
bool policy_allows_opt_out(const struct config *config);

/* The parts to monitor, or MONITOR_OFF. asked is what --monitor said, or NULL. */
unsigned policy_parts(const struct config *config, const unsigned *asked);

/* Whether the site excludes the step or its job. If so, sets key. Call it under guard_run. */
bool policy_excludes(const struct config *config, const struct job *job, char key[KEY_NAME_SIZE]);

/* Whether it excludes all of the job's steps, whatever they run. The same holds. */
bool policy_excludes_job(const struct config *config, const struct job *job);
