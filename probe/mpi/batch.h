/*
 * Calls on an array of requests. Such a call counts on the communicator of the first request that
 * it completes, or else of the first that it was given. Those that it completes share its time.
 */
#pragma once

#include "probe/mpi/requests.h"

enum { BATCH_ON_STACK = 32 };

struct batch {
    int count; /* 0 if the requests are not followed */
    bool receives;
    struct awaited *awaited;
    MPI_Status *spare_statuses;
    void *allocated;
    struct awaited few_awaited[BATCH_ON_STACK];
    MPI_Status few_statuses[BATCH_ON_STACK];
};

void on_batch(struct call *call, struct batch *batch, int count, const MPI_Request *requests);

/* What to give the library in place of statuses. */
static inline MPI_Status *batch_statuses(const struct batch *batch, MPI_Status *statuses)
{
    return batch->receives && statuses == MPI_STATUSES_IGNORE ? batch->spare_statuses : statuses;
}

/* One of these must end each batch. They read no argument after a failure. */
void after_startall(struct call *call, struct batch *batch, int result, int count,
                    const MPI_Request *requests);
void after_all(struct call *call, struct batch *batch, int result, const int *flag,
               const MPI_Status *statuses);
void after_any(struct call *call, struct batch *batch, int result, const int *index,
               const MPI_Status *status);
void after_some(struct call *call, struct batch *batch, int result, const int *done,
                const int *indexes, const MPI_Status *statuses);
