#include "probe/mpi/batch.h"

#include <sys/param.h>

/* The smallest scratch is for as many requests as a quick wrapper takes. */
static size_t capacity(int count)
{
    return (size_t)MAX(count, DUMP_AWAITED);
}

static size_t readings_offset(int count)
{
    return roundup(capacity(count) * sizeof(MPI_Status), sizeof(struct awaited));
}

static size_t handles_offset(int count)
{
    const bool needs_readings = count <= DUMP_AWAITED || PEEK(library.has_threads);

    return readings_offset(count) + (needs_readings ? capacity(count) * sizeof(struct awaited) : 0);
}

static size_t later_bytes(int count)
{
    return (capacity(count) - DUMP_AWAITED) * sizeof(MPI_Request);
}

bool batch_fits(const struct scratch *scratch, int count)
{
    return count >= 0 && handles_offset(count) + later_bytes(count) <= scratch->size;
}

bool batch_reserve(struct thread *thread, int count)
{
    if (thread_reserve_scratch(thread, handles_offset(count) + later_bytes(count)))
        return true;
    store_flag(DUMP_FOLDED);
    store_flag(DUMP_ARRIVALS_UNKNOWN);
    return false;
}

const MPI_Request *batch_copy_later(struct scratch *scratch, int count, const MPI_Request *requests)
{
    return memcpy(scratch->room + handles_offset(count), requests + DUMP_AWAITED,
                  later_bytes(count));
}

__attribute__((flatten)) const struct awaited *batch_read_all(struct thread *thread, int count,
                                                              const MPI_Request *requests)
{
    struct awaited *readings = (void *)(thread->scratch->room + readings_offset(count));

    for (int i = 0; i < count; i++)
        if (requests[i] == library.no_request)
            readings[i] = (struct awaited){ 0 };
        else
            readings[i] = request_read(thread, requests[i], handle_find(REQUEST_KEY(requests[i])));
    return readings;
}

static uint32_t row_of_nth(struct thread *thread, const struct sharing *sharing, int nth)
{
    return batch_row(thread, &sharing->batch, sharing->indexes ? sharing->indexes[nth] : nth);
}

/* Returns what is left for the row on which the call itself counts. */
uint64_t batch_share_time(struct thread *thread, uint32_t op, const struct sharing *sharing)
{
    uint64_t known = sharing->on_row, left = sharing->ns;

    for (int nth = sharing->nth; nth < sharing->done; nth++)
        known += row_of_nth(thread, sharing, nth) != 0;

    const uint64_t share = sharing->ns / MAX(known, 1);
    for (int nth = sharing->nth; nth < sharing->done; nth++) {
        const uint32_t row = row_of_nth(thread, sharing, nth);
        if (row && row != sharing->row) {
            struct dump_op *counter = counter_of(thread, row, op);
            counter->time_ns += share;
            counter->estimated |= sharing->estimated;
            left -= share;
        }
    }
    return left;
}

#ifdef OPEN_MPI
static int report_failure(void *state, MPI_Status *status)
{
    (void)state;
    status->MPI_ERROR = MPI_ERR_OTHER;
    return MPI_ERR_OTHER;
}

static int free_nothing(void *state)
{
    (void)state;
    return MPI_SUCCESS;
}

static int cancel_nothing(void *state, int is_complete)
{
    (void)state;
    (void)is_complete;
    return MPI_SUCCESS;
}

/*
 * Makes Open MPI raise the error of requests[0], which its MPI_Waitall left in the probe's status.
 * When MPI_Waitall fails, the library runs the error handler of the first request that holds an
 * error. requests[0] still holds its own, but is inactive and cannot make a second MPI_Waitall
 * fail. So it is waited for again together with a generalized request that does fail.
 */
int batch_raise_error(struct thread *thread, const void *frame, int count, MPI_Request *requests,
                      const MPI_Status *statuses)
{
    MPI_Request pair[2] = { requests[0], library.no_request };

    if (library.Grequest_start(report_failure, free_nothing, cancel_nothing, NULL, &pair[1]) !=
        MPI_SUCCESS)
        return MPI_ERR_IN_STATUS;
    library.Grequest_complete(pair[1]);
    for (int i = 1; i < count; i++)
        if (statuses[i].MPI_ERROR != MPI_SUCCESS && requests[i] != library.no_request)
            library.Request_free(&requests[i]);
    requests[0] = library.no_request; /* before the handler, which may never return */
    const int result = library.Waitall(2, pair, MPI_STATUSES_IGNORE);
    requests[0] = pair[0];
    thread_resume(thread, frame); /* the handler may have made calls */
    return result;
}
#endif
