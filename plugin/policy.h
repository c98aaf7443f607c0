/* Which steps are monitored, by the option and the site's configuration. */
#pragma once

#include "plugin/job.h"

/* Whether a user's choice may leave out what the site monitors. */
bool policy_allows_opt_out(const struct config *config);

/* The parts to monitor, or MONITOR_OFF. asked is what --monitor said, or NULL. */
unsigned policy_parts(const struct config *config, const unsigned *asked);

/* The key that excludes the step by its user or program, or NULL. */
const char *policy_exclusion(const struct config *config, const struct job *job);

/* The key that excludes it if its variables name its true partition and account, or NULL. */
const char *policy_claimed_exclusion(const struct config *config,
                                     const struct environment *environment);

/* Whether slurmctld says that no such key excludes it. Not for use under guard_run. */
bool policy_claim_is_false(const struct config *config, const struct job *job);
