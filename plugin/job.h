/* What slurmstepd knows of the step that it runs. */
#pragma once

#include <slurm/spank.h>
#include <sys/types.h>

#include "common/environment.h"
#include "common/run_dir.h"

struct job {
    struct step_note note;
    uint32_t node_index; /* among the step's nodes */
    uint32_t local_tasks;
    gid_t *groups;
    int group_count;
    bool has_whole_node;
    char **argv;
};

int job_describe(struct job *job, spank_t spank, struct error *err);

/* Whether the step is the job's script or salloc's shell, which start other steps. */
bool job_is_script(const struct job *job);

/* The tasks' environment. The user can set any of it, so never take identity or policy from it. */
struct environment job_environment(spank_t spank);
