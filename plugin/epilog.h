/* The plugin in a job's epilog, on each of its nodes. */
#pragma once

#include <slurm/spank.h>

void epilog_run(spank_t spank, const char *config_path);
