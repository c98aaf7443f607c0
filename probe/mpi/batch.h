/*
 * Calls on an array of requests. Such a call counts on the communicator of the first request that
 * it completes, or else of the first that it was given. Those that it completes share its time.
 *
 * The handles are copied before the call, and only those that it completes are looked up after it.
 * Under MPI_THREAD_MULTIPLE another thread may have reused them by then, so all are read before.
 */
#pragma once

#include <string.h>

#include "probe/mpi/requests.h"

struct batch {
    struct scratch *scratch; /* its room holds statuses, then readings, then later_handles */
    const MPI_Request *requests;
    /* As they were before the call. The first DUMP_AWAITED are in the dump, for a hang to show. */
    const MPI_Request *handles, *later_handles;
    const struct awaited *readings; /* or NULL */
    int count;                      /* 0 if the requests are not followed */
    bool is_set_aside;              /* known after the call */
};

/* A timed call's requests, from the first that is on another row than the call. */
struct sharing {
    struct batch batch;
    const int *indexes; /* or NULL */
    int nth, done;
    uint32_t row, on_row; /* the call's row, and how many of the earlier requests were on it */
    uint64_t ns;
    bool estimated;
};

/* The rare cases, in batch.c. */
bool batch_fits(const struct scratch *scratch, int count);
bool batch_reserve(struct thread *thread, int count);
const MPI_Request *batch_copy_later(struct scratch *scratch, int count,
                                    const MPI_Request *requests);
const struct awaited *batch_read_all(struct thread *thread, int count, const MPI_Request *requests);
uint64_t batch_share_time(struct thread *thread, uint32_t op, const struct sharing *sharing);
int batch_raise_error(struct thread *thread, const void *frame, int count, MPI_Request *requests,
                      const MPI_Status *statuses);

static inline bool on_batch(struct call *call, int count, const MPI_Request *requests)
{
    call->pace = &call->thread->paces[call->op];
    return SLOW ||
           (LIKELY(requests && call->thread->scratch) &&
            (LIKELY((unsigned)count <= DUMP_AWAITED) || batch_fits(call->thread->scratch, count)));
}

/* A compiler that knows a bound on the size inlines a string instruction, which is slow to start.
 */
static inline void copy_handles(void *to, const MPI_Request *from, int count)
{
    size_t bytes = (size_t)count * sizeof(MPI_Request);

    __asm__("" : "+r"(bytes), "+r"(to));
    memcpy(to, from, bytes);
}

static inline struct batch batch_begin(struct call *call, int count, const MPI_Request *requests)
{
    struct thread *thread = call->thread;
    struct dump_current *current = &thread->record->current;
    const bool is_large = UNLIKELY(count > DUMP_AWAITED);

    if (SLOW && (count < 0 || !requests))
        count = 0;
    current->request_count = (uint32_t)count;
    current->request_bytes = sizeof(MPI_Request);
    if (QUICK || count > 0)
        copy_handles(&current->requests, requests, is_large ? DUMP_AWAITED : count);
    if (SLOW && !batch_reserve(thread, count))
        return (struct batch){ 0 };
    return (struct batch){
        .scratch = thread->scratch,
        .requests = requests,
        .handles = (const void *)&current->requests,
        .later_handles = is_large ? batch_copy_later(thread->scratch, count, requests) : NULL,
        .readings =
            UNLIKELY(PEEK(library.has_threads)) ? batch_read_all(thread, count, requests) : NULL,
        .count = count,
    };
}

/* What to give the library in place of statuses. */
static inline MPI_Status *batch_statuses(const struct batch *batch, MPI_Status *statuses)
{
    const bool is_followed = QUICK || batch->scratch;

    return is_followed && statuses == MPI_STATUSES_IGNORE ? (void *)batch->scratch->room : statuses;
}

static inline MPI_Request batch_handle(const struct batch *batch, int index)
{
    return LIKELY(index < DUMP_AWAITED) ? batch->handles[index]
                                        : batch->later_handles[index - DUMP_AWAITED];
}

static inline struct awaited batch_read(const struct thread *thread, const struct batch *batch,
                                        int index)
{
    MPI_Request handle = batch_handle(batch, index);

    if (UNLIKELY(batch->readings))
        return batch->readings[index];
    return request_read(thread, handle, handle_find(REQUEST_KEY(handle)));
}

static inline uint32_t batch_row(struct thread *thread, const struct batch *batch, int index)
{
    return request_row(thread, batch_read(thread, batch, index), batch_handle(batch, index),
                       &batch->requests[index]);
}

/* Finds the call's row while its requests go by, and hands out its time if they are on several. */
struct row_search {
    uint32_t row, on_row;
    bool is_over;
};

static inline void search_row(struct row_search *search, uint32_t row, struct call *call,
                              const struct batch *batch, const int *indexes, int nth, int done)
{
    if (!row)
        return;
    if (LIKELY(!search->row || row == search->row)) {
        search->row = row;
        search->on_row++;
        search->is_over = !call->elapsed.ns;
        return;
    }
    const struct sharing sharing = { { NULL, batch->requests, batch->handles, batch->later_handles,
                                       batch->readings, batch->count, false },
                                     indexes,
                                     nth,
                                     done,
                                     search->row,
                                     search->on_row,
                                     call->elapsed.ns,
                                     call->elapsed.estimated };
    call->elapsed.ns = batch_share_time(call->thread, call->op, &sharing);
    search->is_over = true;
}

/* After the call. One that ran inside it has overwritten the handles in the dump. */
static inline void batch_resume(struct batch *batch)
{
    batch->is_set_aside = (QUICK || batch->scratch) && batch->scratch->is_set_aside;
    if (UNLIKELY(batch->is_set_aside))
        batch->handles = (const void *)batch->scratch->saved;
}

/* row is the call's, or 0 if none of its requests has one. */
static inline void batch_close(struct call *call, const struct batch *batch, uint32_t row)
{
    call->counter = counter_of(call->thread, LIKELY(row) ? row : no_comm.offset, call->op);
    if (UNLIKELY(batch->is_set_aside || (SLOW && batch->scratch)))
        thread_return_scratch(call->thread, batch->scratch);
}

/* indexes is NULL if the call completed all of the requests. */
static inline void batch_end(struct call *call, struct batch batch, int result, int done,
                             const int *indexes, const MPI_Status *statuses)
{
    struct thread *thread = call->thread;
    struct row_search search = { 0 };

    batch_resume(&batch);
    for (int nth = 0; nth < done; nth++) {
        const int index = indexes ? indexes[nth] : nth;
        const MPI_Request *kept_at = &batch.requests[index];
        const struct awaited awaited = batch_read(thread, &batch, index);
        if (!search.is_over)
            search_row(&search, request_row(thread, awaited, batch_handle(&batch, index), kept_at),
                       call, &batch, indexes, nth, done);
        if (LIKELY(result == MPI_SUCCESS) || statuses[nth].MPI_ERROR == MPI_SUCCESS)
            count_completion(call, awaited, kept_at, &statuses[nth]);
    }
    for (int index = 0; !search.row && index < batch.count; index++)
        if (batch_handle(&batch, index) != library.no_request)
            search.row = batch_row(thread, &batch, index);
    batch_close(call, &batch, search.row);
}

/* These read no argument after a failure. */
static inline bool has_statuses(int result)
{
    return LIKELY(result == MPI_SUCCESS) || result == MPI_ERR_IN_STATUS;
}

__attribute__((flatten)) static inline void after_testall(struct call *call, struct batch *batch,
                                                          int result, const int *flag,
                                                          const MPI_Status *statuses)
{
    batch_end(call, *batch, result, has_statuses(result) && *flag ? batch->count : 0, NULL,
              statuses);
}

static inline void after_any(struct call *call, struct batch *batch, int result, const int *index,
                             const MPI_Status *status)
{
    if (result == MPI_SUCCESS && batch->count > 0 && *index != MPI_UNDEFINED)
        batch_end(call, *batch, MPI_SUCCESS, 1, index, status);
    else
        batch_end(call, *batch, result, 0, NULL, NULL);
}

__attribute__((flatten)) static inline void after_some(struct call *call, struct batch *batch,
                                                       int result, const int *done,
                                                       const int *indexes,
                                                       const MPI_Status *statuses)
{
    const bool is_done = has_statuses(result) && batch->count > 0 && *done != MPI_UNDEFINED;

    batch_end(call, *batch, result, is_done ? *done : 0, indexes, statuses);
}

/*
 * Given statuses, Open MPI's MPI_Waitall leaves a persistent request's error in them and succeeds;
 * given none, it fails. A program that gave none must not lose the error to the probe's statuses.
 */
static inline int waitall_result(struct call *call, const struct batch *batch, int result,
                                 MPI_Request *requests, const MPI_Status *statuses)
{
#ifdef OPEN_MPI
    if (result != MPI_SUCCESS || !(QUICK || batch->scratch) ||
        statuses != (const void *)batch->scratch->room)
        return result;
    for (int i = 0; i < batch->count; i++)
        if (UNLIKELY(statuses[i].MPI_ERROR != MPI_SUCCESS) && requests[i] != library.no_request)
            return batch_raise_error(call->thread, call->frame, batch->count - i, requests + i,
                                     statuses + i);
#else
    (void)call, (void)batch, (void)requests, (void)statuses;
#endif
    return result;
}

__attribute__((flatten)) static inline int after_waitall(struct call *call, struct batch *batch,
                                                         int result, MPI_Request *requests,
                                                         const MPI_Status *statuses)
{
    result = waitall_result(call, batch, result, requests, statuses);
    batch_end(call, *batch, result, has_statuses(result) ? batch->count : 0, NULL, statuses);
    return result;
}

__attribute__((flatten)) static inline void after_startall(struct call *call, struct batch *batch,
                                                           int result, int count)
{
    struct row_search search = { 0 };

    batch_resume(batch);
    if (SLOW && result == MPI_SUCCESS && batch->count < count)
        store_flag(DUMP_LOST);
    for (int i = 0; result == MPI_SUCCESS && i < batch->count; i++) {
        const uint32_t row =
            count_start(call, handle_find(REQUEST_KEY(batch_handle(batch, i))), batch->requests[i]);
        if (!search.is_over)
            search_row(&search, row, call, batch, NULL, i, count);
    }
    batch_close(call, batch, search.row);
}
