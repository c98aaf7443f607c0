/* The plugin in slurmstepd, which runs one step on one node. */
#pragma once

#include <slurm/spank.h>

/* Decides whether the step is monitored, and makes its directory. */
void step_begin(spank_t spank, const char *config_path);

/* Once, with the user's rights, before any task. */
void step_become_user(spank_t spank);

/* In each task's process, just before its program starts. */
void step_enter_task(spank_t spank);

/* After the node's last task, collects: this is the last hook that srun waits for. */
void step_leave_task(spank_t spank);
