/* The findings of any number of jobs, summed for each job and kind. */
#pragma once

#include "report/diagnosis/finding.h"

struct losing_job {
    const char *id, *user, *account;
    double rank_time; /* of its selected steps */
    LIST(struct loss *) losses;
    /* losses_find's own: */
    size_t batch;
    bool has_changed;
};

/* Sums are of the findings whose cost is known, and NaN if none is. */
struct loss {
    const struct losing_job *job;
    double cost, node_hours;
    size_t runs;            /* that have this kind */
    struct finding worst;   /* the costliest of those, */
    const char *step, *app; /* and where it was found */
};

struct losses {
    LIST(struct loss *) list; /* the most node-hours first */
    size_t jobs;              /* that were looked at */
    size_t worlds, unjudged_worlds;
    size_t changed_jobs; /* that were left out */
};

/*
 * Of the selection, which it changes. Leaves out, with a notice, jobs whose nodes report meanwhile.
 * Returns a status.
 */
int losses_find(struct call *call, struct losses *losses);

/* Adds two figures, either of which may be unknown. */
static inline double losses_add(double sum, double figure)
{
    return isnan(sum) ? figure : sum + (isnan(figure) ? 0 : figure);
}

/* Larger figures first, and unknown ones last. */
static inline int losses_compare(double left, double right)
{
    return COMPARE(fmax(right, -1), fmax(left, -1));
}
