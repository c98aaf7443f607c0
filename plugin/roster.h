/* The plugin's side of a job's roster (see common/roster.h). No failure here concerns the job. */
#pragma once

#include "common/config.h"
#include "common/roster.h"
#include "plugin/job.h"

/* srun sets it if it has made the allocation itself. Slurm passes such names on in any case. */
#define ENV_OWN_JOB "SLURM_MPIACCT_OWN_JOB"

/* On a node, under guard_run. */
void roster_enter_step(const struct config *config, const struct job *job, enum roster_mark mark);

/* In srun: before it has a job, and when it has a step. asked is NULL without --monitor. */
void roster_begin_launch(void);
void roster_note_launch(spank_t spank, const char *config_path, const unsigned *asked);

/* Removes the directory of an ended job if it only says that nothing was monitored. */
bool roster_discard_idle(const char *ended_dir);
