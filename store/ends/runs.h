/* The runs of jobs, as squeue and sacct print them. A requeued job has several. */
#pragma once

#include "common/bundle/bundle.h"

/* The columns that runs_parse expects of each command, in its order. Times are in seconds. */
#define SACCT_COLUMNS                                                                              \
    "JobIDRaw,UID,State,Submit,Start,End,ExitCode,NNodes,NodeList,Partition,QOS,Account,JobName,"  \
    "JobID"
#define SQUEUE_COLUMNS                                                                             \
    "JobID,UserID,State,SubmitTime,StartTime,EndTime,exit_code,NumNodes,NodeList,Partition,QOS,"   \
    "Account,Name,JobArrayID,RestartCnt"

enum run_source { FROM_SACCT, FROM_SQUEUE };

struct run {
    uint64_t job_id, uid;
    uint64_t restart; /* UNKNOWN from sacct */
    struct job_facts facts;
};

struct runs {
    LIST(struct run) list; /* by job id, and then by submit time */
};

/*
 * Reads a command's output, in which the separator follows every column. Changes text.
 * Fails unless all of it can be read, so that a missing job is really missing.
 */
int runs_parse(struct arena *arena, char *text, const char *separator, enum run_source source,
               struct runs *runs, struct error *err);

/* The runs of one job id, as a part of the same list. */
struct runs runs_of_job(const struct runs *runs, uint64_t job_id);
