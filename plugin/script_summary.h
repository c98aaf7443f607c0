/* --monitor=summary for MPI ranks that run inside a batch script, where no srun prints one. */
#pragma once

#include "plugin/job.h"

/* Whether the step is a batch script that is owed a summary. Ask before its dumps are collected. */
bool script_summary_is_due(const struct job *job, const char *dump_dir);

/* Prints it in the job's error file, as the job's user. */
void script_summary_print(spank_t spank, const struct job *job, const char *config_path);
