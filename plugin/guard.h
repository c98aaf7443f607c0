/* Runs work in a child with a deadline, so that a crash or a hung disk cannot take Slurm down. */
#pragma once

#include <stddef.h>

#include "common/error.h"

typedef int guarded_work(void *state, struct error *err);

/* Returns what work returns, or -1. If work returns at all, its changes to state are kept. */
int guard_run(guarded_work *work, void *state, size_t state_size, struct error *err);

/* The same for work that starts programs. Whatever is left of them afterwards is killed. */
int guard_run_programs(guarded_work *work, void *state, size_t state_size, struct error *err);
