/*
 * Times calls without reading the exact clock around each fast one.
 *
 * A call is timed exactly while its operation is slow, or while the thread makes few calls.
 * Otherwise one call stands for a run of untimed ones, which only look at the kernel's tick so
 * that a long wait among them is still seen.
 */
#pragma once

#include "probe/count/clocks.h"
#include "probe/count/thread.h"

struct stopwatch {
    struct dump_pace *pace;
    uint64_t start; /* if exact */
    bool exact;
};

/* The time to charge for a call: for most untimed ones, none. */
struct elapsed {
    uint64_t ns;
    uint64_t own_ns; /* how long this very call took, or 0 if that is not known */
    bool estimated;
};

/* Records a sign of life, and brings the thread's timeline up to the present. */
void stopwatch_stamp(struct thread *thread);

/* The same, after forgetting a timeline that holds nothing yet. */
void stopwatch_restart(struct thread *thread);

/* The three below keep the rare cases out of line. */
void stopwatch_catch_up(struct thread *thread);
struct elapsed stopwatch_stop_exact(struct thread *thread, struct dump_pace *pace, uint64_t start);
struct elapsed stopwatch_stop_ticked(struct thread *thread, struct dump_pace *pace);

/* Whether it is sure that no tick has passed since the thread last looked. */
static inline bool stopwatch_is_still(const struct thread *thread)
{
    return clocks_tick_mark() == thread->tick_mark;
}

static inline struct stopwatch stopwatch_start(struct thread *thread, struct dump_pace *pace)
{
    if (UNLIKELY(pace->untimed_left == 0))
        return (struct stopwatch){ pace, clocks_exact(), true };
    if (UNLIKELY(!stopwatch_is_still(thread)))
        stopwatch_catch_up(thread);
    pace->untimed_left--;
    return (struct stopwatch){ .pace = pace };
}

static inline struct elapsed stopwatch_stop(struct thread *thread, struct stopwatch watch)
{
    if (UNLIKELY(watch.exact))
        return stopwatch_stop_exact(thread, watch.pace, watch.start);
    if (LIKELY(stopwatch_is_still(thread)))
        return (struct elapsed){ 0 };
    return stopwatch_stop_ticked(thread, watch.pace);
}
