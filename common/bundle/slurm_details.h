/* What sacct shows beyond a job's or step's basic facts. Any number may be UNKNOWN. */
#pragma once

#include "common/bundle/codec.h"

#define TIME_UNLIMITED UINT32_MAX

/* From slurmctld's answer about the job. If gid is UNKNOWN, all is. */
struct job_details {
    uint64_t gid, association, priority;
    uint64_t time_limit; /* minutes, or TIME_UNLIMITED */
    uint64_t eligible;   /* seconds since the epoch */
    uint64_t suspended;  /* seconds */
    uint64_t derived_code, derived_signal;
    const char *alloc_tres, *req_tres; /* as "cpu=4,mem=2G,node=1" */
    const char *comment, *admin_comment, *system_comment, *extra;
    const char *constraints, *container, *licenses, *mcs_label, *reservation, *wckey;
    const char *work_dir, *std_in, *std_out, *std_err;
    const char *failed_node;
};

/* From slurmstepd, about the step's tasks on one node. If cpus is UNKNOWN, all is. */
struct step_details {
    uint64_t cpus, memory_mb;    /* allocated */
    uint64_t user_us, system_us; /* this and the rest are known once every task has ended */
    uint64_t min_cpu_us, min_cpu_task;
    uint64_t max_rss, max_rss_task; /* bytes */
};

extern const struct job_details unknown_job_details;
extern const struct step_details unknown_step_details;

/* For use among a record's added fields. */
void job_details_code(struct codec *codec, struct job_details *details);
void step_details_code(struct codec *codec, struct step_details *details);
