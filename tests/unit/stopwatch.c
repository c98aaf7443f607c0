/* The probe's timing on a simulated clock, whose tick costs what it does in a virtual machine. */
#include "probe/count/stopwatch.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { TICK_NS = 4 * NS_PER_MS, INTERRUPT_NS = 50000, READ_NS = 25 };

struct clocks clocks;
static uint64_t now, tick_words[2];

static void spend(uint64_t ns)
{
    for (now += ns; now >= tick_words[0] + TICK_NS; now += INTERRUPT_NS)
        tick_words[0] += TICK_NS;
}

static int read_clock(clockid_t clock, struct timespec *time)
{
    spend(clock == CLOCK_MONOTONIC ? READ_NS : 0);
    const uint64_t ns = clock == CLOCK_MONOTONIC ? now : tick_words[0];
    *time = (struct timespec){ (time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND) };
    return 0;
}

/* One call in one_in takes long_ns. Each is followed by up to twice idle_ns of computing. */
struct program {
    uint64_t calls, call_ns, idle_ns, one_in, long_ns;
};

struct outcome {
    double reported_share; /* of the true time */
    double timed_share;    /* of the calls */
};

static struct outcome simulate(struct program program)
{
    static struct dump_thread record;
    struct thread thread = { .record = memset(&record, 0, sizeof record) };
    struct dump_pace pace = { 0 };
    uint64_t random = 1, reported = 0, spent = 0, timed = 0, in_timeline = 0;

    now = tick_words[0] = 1000 * (uint64_t)NS_PER_SECOND;
    clocks = (struct clocks){ tick_words, 0, TICK_NS, READ_NS, read_clock };
    stopwatch_restart(&thread);
    for (uint64_t call = 0; call < program.calls; call++) {
        const uint64_t start = now;
        const bool is_long = program.one_in && random_below(&random, program.one_in) == 0;
        const struct stopwatch watch = stopwatch_start(&thread, &pace);
        spend(is_long ? program.long_ns : program.call_ns);
        reported += stopwatch_stop(&thread, watch).ns;
        spent += now - start;
        timed += watch.exact;
        spend(random_below(&random, 2 * program.idle_ns + 1));
    }
    for (uint32_t point = 0; point < record.count; point++)
        in_timeline += record.points[point].mpi_ns;
    assert_int_equal(in_timeline, reported);
    return (struct outcome){ (double)reported / (double)spent,
                             (double)timed / (double)program.calls };
}

static void slow_calls_are_all_timed(void **state)
{
    const struct outcome even = simulate((struct program){ 1000000, 1000, 100 });
    const struct outcome mixed = simulate((struct program){ 1000000, 50, 100, 1000, 1000000 });

    assert_float_equal(even.timed_share, 1, 0);
    assert_float_equal(even.reported_share, 1, 0.001);
    assert_float_equal(mixed.reported_share, 1, 0.03);
}

static void fast_calls_are_charged_once_at_any_pace(void **state)
{
    for (uint64_t idle_ns = 10; idle_ns <= 100000; idle_ns *= 10)
        assert_float_equal(simulate((struct program){ 1000000, 400, idle_ns }).reported_share, 1,
                           0.1);
}

static void stalls_do_not_make_a_fast_operation_slow(void **state)
{
    const struct outcome outcome = simulate((struct program){ 10000000, 300, 10, 10000, 2000000 });

    assert_true(outcome.timed_share < 0.05);
    assert_float_equal(outcome.reported_share, 1, 0.1);
}

/* Just below the 200 microseconds where ticks take over, the interrupt makes both charge a part. */
static void rare_longer_calls_are_never_charged_twice(void **state)
{
    for (uint64_t long_ns = 25000; long_ns <= 300000; long_ns += 25000) {
        const struct outcome outcome =
            simulate((struct program){ 5000000, 100, 300, long_ns / 500, long_ns });
        const bool is_shared = long_ns > 50000 && long_ns < 200000;
        assert_in_range(100 * outcome.reported_share, 90, is_shared ? 140 : 110);
    }
}

static void rare_calls_are_all_timed(void **state)
{
    assert_float_equal(simulate((struct program){ 100000, 100, 50000 }).timed_share, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_calls_are_all_timed),
        cmocka_unit_test(fast_calls_are_charged_once_at_any_pace),
        cmocka_unit_test(stalls_do_not_make_a_fast_operation_slow),
        cmocka_unit_test(rare_longer_calls_are_never_charged_twice),
        cmocka_unit_test(rare_calls_are_all_timed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
