/*
 * Under cgroup v2, what slurmstepd starts is born in its step's cgroup. Slurm ends the step only
 * when that is empty, drains the node if this takes UnkillableStepTimeout, and charges its memory
 * to the job. So the plugin's children move to where Slurm keeps processes that are no job's.
 */
#pragma once

#include <sys/types.h>

/* pid is a process of the step, or 0 for the caller. Outside such a step, it does nothing. */
void cgroup_leave_step(pid_t pid);
