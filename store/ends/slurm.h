/*
 * Asks Slurm through its own commands, which suit whatever release is installed and can be killed
 * at a deadline. Each function makes one request, however many jobs there are.
 */
#pragma once

#include "store/ends/runs.h"

struct slurm {
    struct arena *arena; /* holds the answers */
    const char *cluster_option;
    bool has_accounting;
    bool hides_jobs; /* PrivateData=jobs: only root and operators see other users' */
};

/* Reads the settings of a cluster: this host's own, or another that its slurmdbd knows. */
int slurm_find(struct slurm *slurm, struct arena *arena, const char *cluster, struct error *err);

/* The jobs that slurmctld holds: the latest run of each, until MinJobAge after its end. */
int slurm_list_queue(const struct slurm *slurm, struct runs *runs, struct error *err);

/* All that slurmdbd knows of these jobs, whose ids have commas between them. */
int slurm_list_accounted(const struct slurm *slurm, const char *job_ids, struct runs *runs,
                         struct error *err);
