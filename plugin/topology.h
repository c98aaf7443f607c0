/* Hands the node's place in Slurm's topology to the collector. */
#pragma once

#include <sys/types.h>

#include "common/environment.h"

/*
 * Call under guard_run, before the step's tasks exist. If it fails, the step's switches stay
 * unknown. The group may read the file, for --live.
 */
void topology_note(const struct environment *environment, const char *job_dir, gid_t group);
