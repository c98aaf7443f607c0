/* What each thread keeps to itself, so that counting a call takes no lock. */
#pragma once

#include "common/dump/mpi.h"
#include "probe/count/map.h"

enum { RECENT_REQUESTS = 64, SHORTCUTS = 256 };

/* All that it takes to count one more call of an operation, on one handle and to one destination.
 */
struct shortcut {
    uint64_t handle, tag;
    uint64_t epoch; /* in which it holds */
    struct dump_op *counter;
    struct dump_peer *peer;
    uint64_t type, type_size; /* of a predefined type that it has sent, or 0 */
    uint64_t others;          /* ranks that a collective reaches */
};

_Static_assert(sizeof(struct shortcut) == 64, "which makes the index a shift");

/* What a thread has counted since it began. */
struct thread_totals {
    uint64_t p2p_messages, p2p_bytes, coll_bytes; /* sent */
    uint64_t mpi_ns;
};

struct thread {
    const void *frame; /* of the wrapper that it is in, or NULL */
    uint64_t epoch;    /* the value of threads_epoch that it has caught up with */
    bool counting;
    struct dump_thread *record;
    const void *in_use; /* the object that its latest call was on, which must not be freed */

    struct map objects;  /* handles to communicators: a cache, emptied with each epoch */
    struct map counters; /* row and operation to struct dump_op */
    struct map peers;    /* row, kind and world rank to struct dump_peer */
    struct dump_peer *free_peer, *peers_end;

    struct thread_totals totals; /* but for the bytes in the point below: see thread_totals */
    void *regions;

    struct dump_point *point; /* of the timeline, for the present */
    uint64_t tick;            /* the coarse clock when it was last looked at */
    uint64_t tick_mark;       /* likewise; never 0 */
    uint64_t stamp_ns;        /* the exact clock, likewise */
    uint64_t allowance_ns;    /* the moment up to which exact timing has been paid for */
    uint64_t charged_ns;      /* its start, plus all the time that its calls have been charged */
    uint64_t random;

    /* By the address that the program keeps them at, for handles that the library shares. */
    struct recent_request {
        uint64_t key;
        uint32_t row;
    } recent[RECENT_REQUESTS];

    struct shortcut shortcuts[SHORTCUTS]; /* a cache of the maps above */

    struct thread *next;
    bool ended; /* so a new thread can take it over */
};

enum counting_mode { COUNTING_OFF, COUNTING_PAUSED, COUNTING_ON };

extern _Thread_local struct thread *this_thread;
extern uint64_t threads_epoch __attribute__((visibility("hidden")));

/* Starts out off; anything else needs an open store. */
void threads_set_mode(enum counting_mode mode);
enum counting_mode threads_mode(void);

/* Makes every thread empty its cache of objects before its next call. */
void threads_invalidate(void);

/* With the store's lock. */
bool threads_use(const void *object);

struct thread *thread_catch_up(const void *frame);

/* The calling thread, for use outside a call. NULL while the probe is off. */
struct thread *thread_self(void);

static inline struct thread_totals thread_totals(const struct thread *thread)
{
    struct thread_totals totals = thread->totals;

    totals.p2p_bytes += thread->point->bytes[DUMP_P2P];
    totals.coll_bytes += thread->point->bytes[DUMP_COLL];
    return totals;
}

/* Whether it is counting, between calls, and has nothing to catch up with. */
static inline bool thread_is_ready(const struct thread *thread)
{
    return !thread->frame && thread->epoch == PEEK(threads_epoch) && thread->counting;
}

/* Shows the thread as inside op until thread_leave. */
static inline void thread_mark(struct thread *thread, uint32_t op, const void *frame)
{
    thread->frame = frame;
    thread->record->call = op | DUMP_IN_CALL;
}

/* Marks this thread, unless the probe is off or the call comes from inside another: then NULL. */
static inline struct thread *thread_enter(uint32_t op, const void *frame)
{
    struct thread *thread = this_thread;

    if (UNLIKELY(!thread || thread->frame || thread->epoch != PEEK(threads_epoch))) {
        thread = thread_catch_up(frame);
        if (!thread)
            return NULL;
    }
    thread_mark(thread, op, frame);
    return thread;
}

static inline void thread_leave(struct thread *thread, uint32_t op)
{
    thread->record->call = op;
    thread->frame = NULL;
}
