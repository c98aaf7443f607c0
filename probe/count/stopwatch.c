#include "probe/count/stopwatch.h"

#include <sys/param.h>

#include "probe/count/timeline.h"
#include "probe/usage/usage.h"

enum {
    /* An operation earns credit by taking time, and each of its calls spends this much. */
    SLOW_CALL_NS = 900,
    MOST_CREDIT_NS = 250 * NS_PER_MS,
    /* A fast one runs into debt, or each stall of the machine would have it timed for a while. */
    MOST_DEBT_NS = 20 * NS_PER_MS,
    /* Besides, a thread may time one call in so many clock readings' worth of wall time. */
    READS_PER_ALLOWED_CALL = 800,
    MOST_ALLOWED_CALLS = 2000,
    /* Going back to that after a run costs more, or a tight loop would do so after each. */
    RETURN_PRICE_CALLS = 16,
    /*
     * Untimed calls that end within this of a reading are estimated by samples, and all others by
     * ticks, so that none is charged twice. Samples err less, so runs are made to fit in it,
     * with room for the tick's own interrupt, which takes 50 microseconds in a virtual machine.
     */
    SAMPLED_NS = 200000,
    MEAN_RUN_NS = SAMPLED_NS / 5,
    LONGEST_MEAN_RUN = 128,
};

/* The bytes in the present point are left out of the totals, which spares each call an addition. */
static void change_point(struct thread *thread, uint64_t now, uint64_t busy_ns)
{
    if (thread->point)
        thread->totals = thread_totals(thread);
    thread->point = timeline_advance(thread->record, now, busy_ns);
    thread->totals.p2p_bytes -= thread->point->bytes[DUMP_P2P];
    thread->totals.coll_bytes -= thread->point->bytes[DUMP_COLL];
    usage_offer(now);
}

static inline void note_time(struct thread *thread, uint64_t now, uint64_t busy_ns)
{
    thread->stamp_ns = now;
    thread->charged_ns += busy_ns;
    thread->totals.mpi_ns += busy_ns;
    if (!timeline_extend(thread->record, thread->point, now, busy_ns))
        change_point(thread, now, busy_ns);
}

/* The nanoseconds that the tick has moved since the last time. */
static uint64_t take_ticks(struct thread *thread)
{
    const uint64_t mark = clocks_tick_mark(), earlier = thread->tick;

    thread->tick_mark = MAX(mark, 1);
    thread->tick = clocks_tick();
    return thread->tick - earlier;
}

void stopwatch_stamp(struct thread *thread)
{
    note_time(thread, clocks_exact(), 0);
}

void stopwatch_restart(struct thread *thread)
{
    thread->record->count = thread->record->shift = 0;
    stopwatch_stamp(thread);
    thread->charged_ns = thread->stamp_ns;
    take_ticks(thread);
}

void stopwatch_catch_up(struct thread *thread)
{
    if (take_ticks(thread) > 0)
        stopwatch_stamp(thread);
}

static void add_credit(struct dump_pace *pace, uint64_t ns, uint64_t calls)
{
    const int64_t credit = pace->credit_ns + (int64_t)ns - (int64_t)calls * SLOW_CALL_NS;

    pace->credit_ns = (int32_t)MAX(MIN(credit, MOST_CREDIT_NS), -MOST_DEBT_NS);
}

static bool take_allowance(struct thread *thread, uint64_t now, uint64_t calls)
{
    const uint64_t price = READS_PER_ALLOWED_CALL * clocks.read_ns;
    const uint64_t paid =
        MAX(thread->allowance_ns, now - MOST_ALLOWED_CALLS * price) + calls * price;

    if (paid > now)
        return false;
    thread->allowance_ns = paid;
    return true;
}

/* After calls that spanned so long. Runs vary in length, so as not to keep step with a loop. */
static uint16_t run_length(struct thread *thread, uint64_t calls, uint64_t span_ns)
{
    const uint64_t mean = MIN(calls * MEAN_RUN_NS / (span_ns + 1), LONGEST_MEAN_RUN);

    thread->random = thread->random * UINT64_C(6364136223846793005) + 1;
    return (uint16_t)(1 + mean / 2 + ((thread->random >> 32) * mean >> 32));
}

/* The time of the untimed calls that a sample of sample_ns, which began at start, stands for. */
static uint64_t estimate_run(const struct thread *thread, uint64_t run, uint64_t start,
                             uint64_t sample_ns)
{
    if (run == 0 || sample_ns >= SAMPLED_NS)
        return 0;

    /* Of calls like this one, only those that began so soon after a reading are the sample's. */
    const uint64_t soon = SAMPLED_NS - sample_ns, unseen = MAX(start - thread->stamp_ns, soon);
    /* A timed call runs cold, so it overstates the others; they cannot outlast the thread. */
    const uint64_t uncharged = start - MIN(start, thread->charged_ns + clocks.read_ns);
    return MIN(run * sample_ns * soon / unseen, uncharged);
}

struct elapsed stopwatch_stop_exact(struct thread *thread, struct dump_pace *pace, uint64_t start)
{
    const uint64_t now = clocks_exact(), measured = now - start;
    const uint64_t bare = measured - MIN(measured, clocks.read_ns);
    const uint64_t run = pace->untimed_run, run_ns = estimate_run(thread, run, start, bare);
    /* The measurement spans one of its two readings, and the program waited for both. */
    const struct elapsed elapsed = { measured + clocks.read_ns + run_ns, measured + clocks.read_ns,
                                     run > 0 };

    add_credit(pace, bare + run_ns, 1 + run);
    const bool stay_exact =
        pace->credit_ns > 0 || take_allowance(thread, now, run ? RETURN_PRICE_CALLS : 1);
    pace->untimed_left = pace->untimed_run =
        stay_exact ? 0 : run_length(thread, 1 + run, now - thread->stamp_ns);
    note_time(thread, now, elapsed.ns);
    return elapsed;
}

static bool is_several_ticks(uint64_t ns)
{
    return ns > clocks.tick_ns + clocks.tick_ns / 2;
}

/*
 * A call is hit by ticks in proportion to its length, so charging it for whole ticks is right on
 * average. The last exact reading bounds it from above, and among fast calls does so closely.
 */
static uint64_t long_call_ns(uint64_t by_ticks, uint64_t at_most)
{
    if (at_most < SAMPLED_NS)
        return 0;
    return is_several_ticks(by_ticks) && at_most < by_ticks + clocks.tick_ns ? at_most : by_ticks;
}

struct elapsed stopwatch_stop_ticked(struct thread *thread, struct dump_pace *pace)
{
    const uint64_t by_ticks = take_ticks(thread);

    if (by_ticks == 0)
        return (struct elapsed){ 0 };

    const uint64_t now = clocks_exact(), ns = long_call_ns(by_ticks, now - thread->stamp_ns);
    if (ns > 0) {
        add_credit(pace, ns, 0);
        pace->untimed_run = (uint16_t)MAX(pace->untimed_run - pace->untimed_left - 1, 0);
        pace->untimed_left = 0;
    }
    note_time(thread, now, ns);
    return (struct elapsed){ ns, is_several_ticks(by_ticks) ? ns : 0, true };
}
