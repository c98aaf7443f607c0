/* --monitor[=LIST] on srun, sbatch and salloc. */
#pragma once

#include <slurm/spank.h>

#include "common/environment.h"

void option_register(spank_t spank);

/* Hands a LIST that this command was given down to the steps that its job will start. */
void option_export(void);

/*
 * Whether this command, or the sbatch or salloc around it, was given the option. If so, sets parts.
 */
bool option_given(const struct environment *environment, unsigned *parts);
