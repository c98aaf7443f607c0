/* A scaling study: runs of one program at several sizes, each measured against the smallest. */
#pragma once

#include "report/call/call.h"

enum { STUDY_MOST_RUNS = 2000 };

struct scaled_run {
    const struct row *row; /* of the query "scaling" */
    size_t given;          /* its place on the command line */
    double ranks, nodes;
    double seconds;             /* that the speedup is taken from; NaN if it did not finish */
    double growth;              /* its size as a multiple of the base's */
    double speedup, efficiency; /* the latter in percent */
};

struct study {
    bool weak;        /* the problem grows with the size */
    double threshold; /* the efficiency, in percent, that counts as holding */
    LIST(struct scaled_run) runs;

    /* Set by study_judge, which also sorts the runs by size. */
    bool by_nodes;   /* all runs have as many ranks, so their size is their nodes */
    bool by_elapsed; /* a run lacks its RunTime, so all go by their steps' elapsed time */
    const struct scaled_run *base;  /* the smallest that finished, or NULL */
    const struct scaled_run *holds; /* the largest, of those below the size that fails */
    const struct scaled_run *fails; /* the smallest under the threshold, or NULL */
};

/* Adds the runs of the selection. Of a job that ran several programs, those of the costliest. */
int study_load(struct call *call, struct study *study);

void study_judge(struct study *study);

/* A sentence or two: up to which size the efficiency holds. The study must have a base. */
const char *study_verdict(struct arena *arena, const struct study *study);

/* Hands over a row for each run, with the fields of "mpiacct scaling". */
void study_rows(const struct study *study, row_handler *on_row, void *context);
