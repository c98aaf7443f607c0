/*
 * What a step's tasks were given and what they used, for sacct's fields. slurmstepd reaps one task
 * before each task_exit hook, so the kernel's sums over its children grow by that task's use.
 */
#pragma once

#include <slurm/spank.h>

#include "common/run_dir.h"

/* Notes the CPUs and memory that the step has on this node. */
void tasks_describe(struct task_note *note, spank_t spank);

/* Call after the tasks are forked: the children that ended until then were not tasks. */
void tasks_begin(void);

/* Adds the task that has just ended. */
void tasks_add_ended(struct task_note *note, spank_t spank);
