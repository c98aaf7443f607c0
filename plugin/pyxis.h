/*
 * pyxis moves each task into its container in task_init, before or after ours as plugstack.conf has
 * it. Either way we cannot see there whether the probe will get in, so the step begins with a note
 * that it did not, which the probe takes back: see common/container.h.
 */
#pragma once

#include <slurm/spank.h>

/* For user_init, which runs as the user before any task. Does nothing without such a container. */
void pyxis_prepare(spank_t spank, char *dump_dir);
