/* Finds the jobs that a report is about, or says why there are none. Statuses are as in call.h. */
#pragma once

#include "report/call/call.h"

/* Sets call->source to where the selected jobs are; with --live, to a snapshot of them. */
int call_find_source(struct call *call);

/* Says in call->err that the selection is empty, and what to try. Returns STATUS_NO_DATA. */
int call_no_jobs(struct call *call);

/*
 * For a report on particular jobs: those of the filters, or else the caller's last. Sets
 * call->overview, or returns STATUS_NO_DATA if there is no such job.
 */
int call_find_jobs(struct call *call);

/* For a row of the list: how to look at that job, if it runs and the caller may; or else NULL. */
const char *live_hint_for(struct call *call, const struct row *job);

/* After call_find_jobs, the same for the first such job. */
const char *call_live_hint(struct call *call);

/* After call_find_jobs, gives notice if the data is partial, or a job still runs. */
void call_notice_partial(struct call *call);

/*
 * As call_find_jobs; also refuses jobs without MPI data, and gives notice of partial data. The
 * overview is that of overview_load_totals.
 */
int call_need_mpi(struct call *call);

/* As call_need_mpi, for a report that opens bundles: also minds detail that was dropped. */
int call_need_detail(struct call *call);
