/* Starting mpiacct-collect. An operand may be NULL. */
#pragma once

#include "common/config.h"

/* Waits for at most CollectTimeout, or less if Slurm would not, and logs what it says. */
void collector_run(const struct config *config, const char *command, const char *operand);

/*
 * Does not wait. Call it under guard_run, so that the collector is not left as a child of Slurm's
 * process.
 */
void collector_start(const struct config *config, const char *command, const char *operand);
