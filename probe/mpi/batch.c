#include "probe/mpi/batch.h"

#include <errno.h>
#include <stdlib.h>

#include "probe/count/store.h"

static bool make_room(struct batch *batch, int count)
{
    if (count <= BATCH_ON_STACK)
        return true;

    const int saved_errno = errno;
    batch->allocated = malloc((size_t)count * (sizeof *batch->awaited + sizeof(MPI_Status)));
    errno = saved_errno;
    if (!batch->allocated) {
        store_flag(DUMP_LOST);
        return false;
    }
    batch->awaited = batch->allocated;
    batch->spare_statuses = (MPI_Status *)(batch->awaited + count);
    return true;
}

static void end(struct batch *batch)
{
    if (batch->allocated) {
        const int saved_errno = errno;
        free(batch->allocated);
        errno = saved_errno;
    }
}

void on_batch(struct call *call, struct batch *batch, int count, const MPI_Request *requests)
{
    uint32_t row = 0;

    batch->receives = false;
    batch->awaited = batch->few_awaited;
    batch->spare_statuses = batch->few_statuses;
    batch->allocated = NULL;
    batch->count = call->thread->counting && requests && make_room(batch, count) ? count : 0;
    for (int i = 0; i < batch->count; i++) {
        struct awaited awaited = { 0 };
        if (requests[i] != library.no_request)
            awaited = look_up_request(call->thread, requests[i], &requests[i]);
        batch->awaited[i] = awaited;
        batch->receives |= awaited.state.receives;
        row = row ? row : awaited.state.row;
    }
    on_row(call, row ? row : no_comm.offset);
}

/* The nth request that a call completed; indexes is NULL if that was all of them. */
static const struct awaited *completed(const struct batch *batch, const int *indexes, int nth)
{
    return &batch->awaited[indexes ? indexes[nth] : nth];
}

static void share_time(struct call *call, const struct batch *batch, int done, const int *indexes)
{
    uint64_t known = 0;

    for (int i = 0; i < done; i++)
        known += completed(batch, indexes, i)->state.row != 0;

    const uint64_t share = known ? call->elapsed.ns / known : 0;
    for (int i = 0; i < done; i++) {
        const uint32_t row = completed(batch, indexes, i)->state.row;
        struct dump_op *counter =
            row && row != call->row ? counter_of(call->thread, row, call->op) : NULL;
        if (counter) {
            counter->time_ns += share;
            counter->estimated |= call->elapsed.estimated;
            call->elapsed.ns -= share;
        }
    }
}

static void count_completed(struct call *call, const struct batch *batch, int result, int done,
                            const int *indexes, const MPI_Status *statuses)
{
    uint32_t first_row = 0;

    for (int i = 0; i < done; i++) {
        const struct awaited *awaited = completed(batch, indexes, i);
        first_row = first_row ? first_row : awaited->state.row;
        if (awaited->state.receives &&
            (result == MPI_SUCCESS || statuses[i].MPI_ERROR == MPI_SUCCESS))
            count_arrival(call->thread, *awaited, &statuses[i]);
    }
    if (first_row)
        call_move(call, first_row);
    if (call->elapsed.ns)
        share_time(call, batch, done, indexes);
}

static bool has_statuses(const struct batch *batch, int result)
{
    return batch->count > 0 && (result == MPI_SUCCESS || result == MPI_ERR_IN_STATUS);
}

void after_startall(struct call *call, struct batch *batch, int result, int count,
                    const MPI_Request *requests)
{
    if (result == MPI_SUCCESS)
        count_starts(call, count, requests);
    if (call->elapsed.ns)
        share_time(call, batch, batch->count, NULL);
    end(batch);
}

void after_all(struct call *call, struct batch *batch, int result, const int *flag,
               const MPI_Status *statuses)
{
    if (has_statuses(batch, result) && (!flag || *flag))
        count_completed(call, batch, result, batch->count, NULL, statuses);
    end(batch);
}

void after_any(struct call *call, struct batch *batch, int result, const int *index,
               const MPI_Status *status)
{
    if (result == MPI_SUCCESS && batch->count > 0 && *index != MPI_UNDEFINED)
        count_completed(call, batch, result, 1, index, status);
    end(batch);
}

void after_some(struct call *call, struct batch *batch, int result, const int *done,
                const int *indexes, const MPI_Status *statuses)
{
    if (has_statuses(batch, result) && *done != MPI_UNDEFINED)
        count_completed(call, batch, result, *done, indexes, statuses);
    end(batch);
}
