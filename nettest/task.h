/* What the launcher's environment says of this process, without MPI. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/bundle/topology.h"

/* A process that was started by hand is task 0 of 1. */
struct task {
    uint64_t rank, count;
    bool by_srun;
};

struct task task_find(void);

/* Slurm's name for this node, or else the host's without its domain. */
const char *task_node_name(void);

/* Empty outside Slurm, and without a topology. */
struct switch_path task_switches(struct arena *arena);

/*
 * Returns status. Tasks other than 0 sleep first, so that task 0 can print the cause before the
 * launcher kills it.
 */
int task_exit_status(int status);
