#include "probe/sites/sites.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/param.h>

#include "common/clock.h"
#include "probe/sites/dump.h"
#include "probe/sites/objects.h"
#include "probe/sites/stacks.h"
#include "probe/sites/unwind.h"

enum {
    /* The time in MPI between two unwindings is this many times what one costs. */
    INTERVAL_PER_COST = 1000,
    FIRST_INTERVAL_NS = 200000,
    LONGEST_INTERVAL_NS = 5 * NS_PER_MS,
    /* A rank's first timed calls are all unwound, since in a short run samples would miss some. */
    FIRST_CALLS = 256,
    /* The interval follows the mean cost of about this many unwindings. */
    COSTS_AVERAGED = 32,
    /* Frames of a language binding and of PMPI tools, between the wrapper and the program. */
    MOST_MPI_FRAMES = 8,
};

static bool is_open;
static uint64_t interval_ns = FIRST_INTERVAL_NS;
static uint64_t random_state, unwindings;

/* Guards all of this folder but stacks_find and the counters. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* How much more time the thread's short calls take before one of them is unwound. */
static _Thread_local int64_t countdown_ns;

/* A signal handler may call MPI while its thread holds the lock. That call gets no site. */
static _Thread_local volatile bool is_sampling;

void sites_open(const struct dump_header *header)
{
    const int saved_errno = errno;

    if (!is_open && sites_dump_open(header)) {
        /* A rank that hangs in its first call is charged no time, and still has a site. */
        objects_refresh();
        random_state = header->start_ns;
        __atomic_store_n(&is_open, true, __ATOMIC_RELEASE);
    }
    errno = saved_errno;
}

void sites_detach(void)
{
    is_open = false;
    sites_dump_detach();
}

static uint64_t read_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static void adapt_interval(uint64_t cost_ns)
{
    /* One page fault or lost time slice says little about the next unwinding. */
    const uint64_t wanted = MIN(cost_ns * INTERVAL_PER_COST, LONGEST_INTERVAL_NS);
    const uint64_t next = (interval_ns * (COSTS_AVERAGED - 1) + wanted) / COSTS_AVERAGED;

    __atomic_store_n(&interval_ns, next + 1, __ATOMIC_RELAXED);
    __atomic_store_n(&unwindings, unwindings + 1, __ATOMIC_RELAXED);
}

/* A random interval cannot fall into step with a loop, and so sample only one of its calls. */
static void restart_countdown(void)
{
    random_state = hash_add(random_state, 0);
    countdown_ns = MAX(countdown_ns, -(int64_t)interval_ns) +
                   (int64_t)(interval_ns / 2 + random_state % interval_ns);
}

/* The callers outside MPI; or only the first of them, or NULL, once the dump is too full. */
static struct sites_stack *find_callers(uint32_t op, uint64_t return_address)
{
    uint64_t frames[MOST_MPI_FRAMES + SITES_MAX_FRAMES];
    size_t first;
    const size_t count = unwind(return_address, frames, MOST_MPI_FRAMES, SITES_MAX_FRAMES, &first);

    if (count == first)
        return NULL;
    struct sites_stack *stack = stacks_add(op, frames + first, count - first);
    return stack ? stack : stacks_add(op, frames + first, 1);
}

/*
 * A long call is charged its own time. A short one is chosen in proportion to its length, so it
 * can stand for all short calls with its return address since the last one that was chosen.
 */
static void charge_callers(uint32_t op, uint64_t return_address, uint64_t ns, bool is_short)
{
    struct sites_stack *direct = stacks_add(op, &return_address, 1);
    struct sites_stack *callers = find_callers(op, return_address);

    if (!callers && !(callers = direct))
        return;
    if (direct && (is_short || !direct->heir))
        direct->heir = sites_dump_offset(callers);
    if (direct && is_short) {
        const uint64_t others = __atomic_exchange_n(&direct->unsampled_ns, 0, __ATOMIC_RELAXED);
        callers->sampled_ns += others;
        ns += others;
    }
    callers->ns += ns;
}

static __attribute__((noinline)) void sample(uint32_t op, uint64_t return_address, uint64_t ns,
                                             bool is_short)
{
    const int saved_errno = errno;

    if (is_sampling)
        return;
    is_sampling = true;
    pthread_mutex_lock(&lock);
    const uint64_t start = read_clock();
    if (objects_refresh()) {
        stacks_forget();
        unwind_forget();
    }
    charge_callers(op, return_address, ns, is_short);
    adapt_interval(read_clock() - start);
    if (countdown_ns <= 0)
        restart_countdown();
    pthread_mutex_unlock(&lock);
    is_sampling = false;
    errno = saved_errno;
}

void sites_charge(uint32_t op, const void *return_address, uint64_t ns)
{
    const uint64_t address = (uintptr_t)return_address;

    if (!__atomic_load_n(&is_open, __ATOMIC_ACQUIRE))
        return;
    if (ns >= __atomic_load_n(&interval_ns, __ATOMIC_RELAXED) ||
        __atomic_load_n(&unwindings, __ATOMIC_RELAXED) < FIRST_CALLS) {
        sample(op, address, ns, false);
        return;
    }
    struct sites_stack *direct = stacks_find(op, &address, 1);
    countdown_ns -= (int64_t)ns;
    if (countdown_ns <= 0 || (!direct && stacks_have_room()))
        sample(op, address, ns, true);
    else if (direct)
        __atomic_fetch_add(&direct->unsampled_ns, ns, __ATOMIC_RELAXED);
}
