/* What the launcher's environment says of this process, without MPI. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A process that was started by hand is task 0 of 1. */
struct task {
    uint64_t rank, count;
    bool by_srun;
};

struct task task_find(void);

/* Slurm's name for this node, or else the host's without its domain. */
const char *task_node_name(void);

/* Returns status, for a failure that only task 0 explains; the others first give it time to. */
int task_exit_status(int status);
