/* What each thread keeps to itself, so that counting a call takes no lock. */
#pragma once

#include "common/dump/mpi.h"
#include "common/operations.h"
#include "probe/count/clocks.h"
#include "probe/count/map.h"
#include "probe/count/routes.h"

enum { KEPT_PLACES = 256, KNOWN_OBJECTS = 4 };

/* What a thread has counted since it began. */
struct thread_totals {
    uint64_t p2p_messages, p2p_bytes, coll_bytes; /* sent */
    uint64_t mpi_ns;
};

/* Working memory of a call on several requests. */
struct scratch {
    size_t size;
    bool is_set_aside; /* for a suspended call, whose handles are now in "saved" */
    uint64_t saved[DUMP_AWAITED];
    _Alignas(16) char room[];
};

struct thread {
    const void *frame;  /* of the wrapper that it is in, or NULL */
    uint64_t quick_key; /* see thread_may_be_quick */
    uint64_t tick_mark; /* when the tick was last looked at; never 0 */
    struct dump_thread *record;
    struct dump_point *point; /* of the timeline, for the present */
    struct routes routes;
    struct thread_totals totals; /* but for the bytes in "point": see thread_totals */
    struct scratch *scratch;
    uint32_t offset; /* of its record */
    bool counting;

    struct map counters; /* row and operation to struct dump_op */
    struct map peers;    /* row, kind and world rank to struct dump_peer */
    struct map objects;  /* handles to communicators: a cache, emptied with each epoch */
    struct dump_peer *free_peer, *peers_end;
    uint64_t epoch;     /* the value of threads_epoch that it has caught up with */
    const void *in_use; /* the parent in its latest constructor, which must not be freed */

    /* Calls that began and have not returned, though the program has made others since. */
    struct map suspended;  /* their frames, to the scratch that each was using or to the thread */
    uint32_t suspended_op; /* of the latest */
    struct known_object {  /* that recent calls came from */
        uintptr_t start, end;
        int role;
    } known_objects[KNOWN_OBJECTS];
    struct map tool_sites; /* return addresses, to whose calls they are */

    uint64_t tick;         /* the coarse clock when it was last looked at */
    uint64_t stamp_ns;     /* the exact clock, likewise */
    uint64_t allowance_ns; /* the moment up to which exact timing has been paid for */
    uint64_t charged_ns;   /* its start, plus all the time that its calls have been charged */
    uint64_t random;
    struct dump_pace
        paces[OPERATION_COUNT]; /* of calls that find their counter only at their end */

    /* The rows of requests whose handle the library shares, by where the program keeps them. */
    struct kept_place {
        uint64_t key;
        uint32_t row;
    } kept[KEPT_PLACES];
    uint32_t last_shared_row;

    void *regions;
    struct thread *next;
    bool ended; /* so a new thread can take it over */
};

enum counting_mode { COUNTING_OFF, COUNTING_PAUSED, COUNTING_ON };

extern _Thread_local struct thread *this_thread;
extern uint64_t threads_epoch __attribute__((visibility("hidden")));

/* Starts out off; anything else needs an open store. */
void threads_set_mode(enum counting_mode mode);
enum counting_mode threads_mode(void);

/* Makes every thread forget its routes and objects before its next call. */
void threads_invalidate(void);

/* With the store's lock. */
bool threads_use(const void *object);

/* The calling thread, which may be inside a call. NULL while the probe is off. */
struct thread *thread_self(void);

/*
 * this_thread, after a call in which a fiber may have moved to another thread. Only x86-64 can read
 * it without its address, which a compiler would keep from before the call.
 */
#ifdef __x86_64__
static inline struct thread *thread_after_call(void)
{
    return PEEK(this_thread);
}
#else
struct thread *thread_after_call(void);
#endif

static inline struct thread_totals thread_totals(const struct thread *thread)
{
    struct thread_totals totals = thread->totals;

    totals.p2p_bytes += thread->point->bytes[DUMP_P2P];
    totals.coll_bytes += thread->point->bytes[DUMP_COLL];
    return totals;
}

/* Whether a call has begun and not returned, so that the next may be the library's own. */
static inline bool thread_has_open_call(const struct thread *thread)
{
    return thread->frame || thread->suspended.count > 0;
}

/*
 * Makes the thread ready for a call of the program's. If it is in another, that one is suspended:
 * it may be running a callback, waiting on another stack, or gone for good after an exception.
 */
void thread_prepare(struct thread *thread, const void *frame);

/* For a call that returns and is not the one that this thread is in. Returns the thread. */
struct thread *thread_resume(struct thread *began_on, const void *frame);

/* Lets the next calls take the quick wrappers, until the tick or the epoch moves. */
static inline void thread_allow_quick(struct thread *thread)
{
    const bool allowed = thread->counting && thread->suspended.count == 0;

    thread->quick_key = allowed ? thread->tick_mark + thread->epoch : 0;
}

/* Whether thread_prepare has nothing to do, and the thread is counting. */
static inline bool thread_is_prepared(const struct thread *thread)
{
    return !thread_has_open_call(thread) && thread->epoch == PEEK(threads_epoch) &&
           thread->counting;
}

static inline bool thread_may_be_quick(const struct thread *thread)
{
    return !thread->frame && clocks_tick_mark() + PEEK(threads_epoch) == thread->quick_key;
}

/* Shows the thread as inside op until thread_leave. The rest of dump_current is set before. */
static inline void thread_mark(struct thread *thread, uint32_t op, const void *frame,
                               const void *caller)
{
    thread->frame = frame;
    thread->record->current.caller = (uintptr_t)caller;
    thread->record->call = op | DUMP_IN_CALL;
}

static inline void thread_leave(struct thread *thread, uint32_t op)
{
    thread->record->call = op;
    thread->frame = NULL;
}

/* Makes the thread's scratch have so much room, if the cap allows. Its contents are lost. */
bool thread_reserve_scratch(struct thread *thread, size_t size);

/* After a call that used it: frees one that was set aside or is very large. */
void thread_return_scratch(struct thread *thread, struct scratch *scratch);
