/* The plugin in srun, sbatch and salloc, which run as the user. */
#pragma once

#include <slurm/spank.h>

void launcher_begin(void);

/* srun only. */
void launcher_note_step(spank_t spank, const char *config_path);
void launcher_end(const char *config_path);
