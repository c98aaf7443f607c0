/* The selected jobs and steps, taken together. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "report/call/rows.h"

struct call;

/* An unknown number is NaN. */
struct overview {
    const char *label; /* "job 4711", "step 4711.0" or "3 jobs" */
    const char *id;    /* what to give -j to select the same again */
    /* One row for each job, with every field of the list, over the selected steps alone. */
    struct rows jobs;
    /* The list's row of the one step that was named, or else of the only job; or NULL. */
    const struct row *subject;
    bool is_step;
    double failed_steps;
    size_t worlds;
    double ranks, expected_ranks, nodes;
    double ranks_elsewhere; /* of the same worlds, in steps that are not selected */
    double wall_time, mpi_time, estimated_time; /* seconds, summed over ranks */
    double p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, rma_bytes;
    /* Summed over runs: useful time, ranks times the largest, and ranks times the run's length. */
    double useful_time, peak_time, capacity_time;
    double wire_bytes;
    bool partial;
    bool detail_dropped;
    bool live;              /* a snapshot of a running job */
    const char *reason;     /* why data is partial or absent, or NULL */
    struct rows operations; /* see overview_operations */
    struct rows steps;      /* see overview_steps */
    struct rows sites;      /* see sites_of_overview */
    bool has_sites;

    const char *jobs_query;
    const char *stamp; /* of the data that was first read; see STAMPED_PARAMETER */
    bool has_changed;  /* a later query saw other data */
    bool will_read_again;
    unsigned rereads;
};

/* False where ranks were recorded under --monitor=rcache alone. */
static inline bool overview_has_calls(const struct overview *overview)
{
    return !isnan(overview->mpi_time) || !isnan(overview->p2p_msgs) || !isnan(overview->coll_calls);
}

/* Sets call->overview from the selection as it stands. Returns a status, as in call.h. */
int overview_load(struct call *call);

/* The same sooner: the jobs may have only the fields of the query "job_totals". */
int overview_load_totals(struct call *call);

/*
 * Nodes report while their job is being read, and figures from before and after do not fit
 * together. This calls read, and if the data has changed since the overview was loaded, loads that
 * again and repeats, a few times at most. So read must print nothing and replace what it read
 * before. Parameters that it sets last only for that call.
 */
int overview_read_steadily(struct call *call, int (*read)(struct call *, void *context),
                           void *context);

void overview_compare_stamp(struct call *call, const char *stamp);

/* If figures were read from data that changed meanwhile, says so; or else is NULL. */
const char *overview_change_warning(struct call *call);

/* Gives notice of such a change. Call when all has been read, before selecting other jobs. */
void overview_end(struct call *call);

/* Sets *rows to the list's rows of the selected steps, which are read once for all who ask. */
int overview_steps(struct call *call, const struct rows **rows);

/* Whether a row of the list is of a step or job that ended with an exit code or by a signal. */
bool overview_has_failed(const struct row *row);

/* Sets *rows to those of the query "op_totals", which runs once for all who ask. */
int overview_operations(struct call *call, const struct rows **rows);
