#include "nettest/pair/trial.h"

#include <endian.h>
#include <inttypes.h>

#include "include/mpiacct_rcache.h"
#include "nettest/pair/traffic.h"
#include "nettest/record.h"
#include "nettest/resources.h"
#include "nettest/stats/tally.h"
#include "nettest/stopwatch.h"

enum { DEFAULT_WARMUP = 10000, WARMUP_SHARE = 10, BATCHES_PER_BUDGET = 20 };

/*
 * The client's request for a batch, little-endian. Zero iterations ends the trial. The server
 * answers with its wrong_byte.
 */
struct order {
    uint64_t iterations, window;
};

struct runner {
    const struct trial *trial;
    struct link *link;
    pthread_barrier_t *barrier;
    struct traffic traffic;
    int64_t batch, window; /* of the next order, as far as the time allows */
    double rate;           /* messages that it sent per second */
    struct tally tally;
    struct nettest_rcache rcache;
};

static void refuse_wrong_byte(const struct runner *runner, uint64_t offset, const char *receiver)
{
    if (offset != UNKNOWN)
        give_up("verification failed: in %s, byte %" PRIu64
                " of a %zu-byte message reached %s wrong",
                tests[runner->trial->test].name, offset, runner->trial->size, receiver);
}

static void begin(struct runner *runner)
{
    const struct trial *trial = runner->trial;
    const struct session *session = trial->session;

    traffic_open(&runner->traffic, runner->link, &session->options, trial->test, trial->size,
                 session->place.serves);
    link_set_mode(runner->link, session->options.progress);
}

static void end(struct runner *runner)
{
    link_set_mode(runner->link, PROGRESS_BLOCKING);
    traffic_close(&runner->traffic);
}

static void *follow(void *argument)
{
    struct runner *runner = argument;
    struct traffic *traffic = &runner->traffic;
    struct order order;

    begin(runner);
    do {
        if (link_receive(runner->link, &order, sizeof order) != sizeof order ||
            le64toh(order.window) > traffic->full_window)
            give_up("%s sent a bad order", runner->link->peer);
        for (uint64_t i = le64toh(order.iterations); i > 0; i--)
            traffic_iterate(traffic, le64toh(order.window));

        uint64_t answer = htole64(traffic->wrong_byte);
        link_send(runner->link, &answer, sizeof answer);
    } while (order.iterations > 0);
    refuse_wrong_byte(runner, traffic->wrong_byte, "the server");
    end(runner);
    return NULL;
}

/* Runs one batch and returns its nanoseconds. The histogram's times are scaled to a full window. */
static int64_t order_batch(struct runner *runner, int64_t iterations, struct histogram *times)
{
    struct traffic *traffic = &runner->traffic;
    struct order order = { htole64(iterations), htole64(runner->window) };
    double to_full_window = (double)traffic->full_window / (double)runner->window;
    uint64_t answer = UNKNOWN;

    link_send(runner->link, &order, sizeof order);
    int64_t start = now_ns(), last = start;
    for (int64_t i = 0; i < iterations; i++) {
        traffic_iterate(traffic, runner->window);
        int64_t now = now_ns();
        if (times)
            histogram_add(times, (int64_t)((double)(now - last) * to_full_window));
        last = now;
    }
    link_receive(runner->link, &answer, sizeof answer);
    if (iterations > 0 && answer != UNKNOWN)
        order_batch(runner, 0, NULL);
    refuse_wrong_byte(runner, le64toh(answer), "the server");
    refuse_wrong_byte(runner, traffic->wrong_byte, "the client");
    return last - start;
}

/* First the window doubles and then the batch, while that keeps a batch short. */
static void adapt(struct runner *runner, int64_t took)
{
    int64_t aim = runner->trial->budget / BATCHES_PER_BUDGET;
    int64_t full_window = (int64_t)runner->traffic.full_window;

    if (took > 2 * aim)
        runner->batch = most(1, runner->batch / 2);
    else if (runner->window < full_window)
        runner->window = least(full_window, 2 * runner->window);
    else if (took < aim / 2)
        runner->batch = least(MAX_COUNT, 2 * runner->batch);
}

static struct scale scale_of(const struct trial *trial)
{
    const struct options *options = &trial->session->options;
    size_t window = traffic_window(options, trial->test, trial->size);

    if (trial->test == TAG_LATENCY)
        return (struct scale){ UNITS_USEC, options->both_ways ? 1 : 2 };
    return (struct scale){ UNITS_MIB_PER_SECOND,
                           (double)(trial->size * window * options->threads) };
}

/* Runs at least one batch, unless limit is 0. */
static void run_until(struct runner *runner, int64_t deadline, int64_t limit, bool timed)
{
    int64_t done = 0, messages = 0, busy = 0;

    while (done < limit && (done == 0 || now_ns() < deadline)) {
        int64_t iterations = least(runner->batch, limit - done);
        int64_t took = order_batch(runner, iterations, timed ? &runner->tally.times : NULL);
        messages += iterations * runner->window;
        done += iterations;
        busy += took;
        if (iterations == runner->batch)
            adapt(runner, took);
    }
    if (!timed)
        return;
    tally_end_batch(&runner->tally, scale_of(runner->trial), done, busy);
    runner->rate = (double)messages * NS_PER_SECOND / (double)most(1, busy);
}

static struct nettest_rcache read_rcache(void)
{
    struct mpiacct_rcache now;

    _Static_assert(MPIACCT_UNKNOWN == UNKNOWN, "the figures are passed on as they are");
    if (mpiacct_rcache(&now) != 0)
        return (struct nettest_rcache){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN };
    return (struct nettest_rcache){ now.regions, now.bytes, now.misses, now.evictions };
}

static uint64_t increase(uint64_t before, uint64_t after)
{
    return before == UNKNOWN || after == UNKNOWN || after < before ? UNKNOWN : after - before;
}

static void *lead(void *argument)
{
    struct runner *runner = argument;
    const struct options *options = &runner->trial->session->options;
    int64_t budget = runner->trial->budget, start = now_ns();

    begin(runner);
    runner->batch = runner->window = 1;
    if (options->warmup == UNKNOWN)
        run_until(runner, start + budget / WARMUP_SHARE, DEFAULT_WARMUP, false);
    else
        run_until(runner, start + budget / 2, (int64_t)options->warmup, false);
    pthread_barrier_wait(runner->barrier);
    run_until(runner, start + budget - budget / BATCHES_PER_BUDGET,
              options->iterations == UNKNOWN ? INT64_MAX : (int64_t)options->iterations, true);
    order_batch(runner, 0, NULL);

    /* Read the registration caches, which all threads share, before any frees its buffers. */
    pthread_barrier_wait(runner->barrier);
    runner->rcache = read_rcache();
    pthread_barrier_wait(runner->barrier);
    end(runner);
    return NULL;
}

static struct runner *run_threads(struct arena *arena, const struct trial *trial,
                                  void *(*run)(void *))
{
    size_t count = trial->session->options.threads;
    struct runner *runners = arena_alloc(arena, count, sizeof *runners);
    pthread_t *threads = arena_alloc(arena, count, sizeof *threads);
    pthread_barrier_t barrier;

    session_expect_peer(trial->session, trial->budget);
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        runners[i].trial = trial;
        runners[i].link = &trial->session->links[i];
        runners[i].barrier = &barrier;
        threads[i] = thread_start(run, &runners[i]);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
    return runners;
}

void trial_follow(const struct trial *trial)
{
    struct arena arena = { 0 };

    run_threads(&arena, trial, follow);
    arena_free(&arena);
}

void trial_lead(const struct trial *trial, struct nettest_result *result)
{
    struct arena arena = { 0 };
    struct nettest_rcache before = read_rcache();
    struct runner *runners = run_threads(&arena, trial, lead), *all = runners;
    size_t threads = trial->session->options.threads;
    struct scale scale = scale_of(trial);

    for (const struct runner *runner = runners + 1; runner < runners + threads; runner++) {
        tally_merge(&all->tally, &runner->tally);
        all->rate += runner->rate;
    }

    bool is_latency = trial->test == TAG_LATENCY;
    /* As in ucx_perftest, a reply counts as a message. */
    double rate = all->rate * (is_latency ? scale.per_iteration : 1);
    result->isolated = tally_figures(&all->tally, scale);
    result->messages.per_second = rate;
    result->messages.mib_per_second = rate * (double)trial->size / (1 << 20);
    result->messages.usec = is_latency ? result->isolated.avg : 1e6 * (double)threads / rate;
    result->rcache = all->rcache;
    result->rcache.misses = increase(before.misses, all->rcache.misses);
    result->rcache.evictions = increase(before.evictions, all->rcache.evictions);
    if (!is_latency) {
        result->isolated.avg = result->messages.mib_per_second;
        result->isolated.worst_avg = nettest_unknown_figures.worst_avg;
    }
    arena_free(&arena);
}
