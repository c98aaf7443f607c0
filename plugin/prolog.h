/* The plugin in a job's prolog, on each of its nodes before the first step there. */
#pragma once

#include <slurm/spank.h>

void prolog_run(spank_t spank, const char *config_path);
