#include "probe/usage/usage.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/clock.h"
#include "probe/runtime/mapping.h"
#include "probe/usage/descriptors.h"
#include "probe/usage/settings.h"
#include "probe/usage/tasks.h"

enum {
    FIRST_BYTES = 8 << 10,
    TIME_PER_SAMPLING_TIME = 1000,
    /* So that a job which hangs in its first second has been sampled too. */
    FREE_SAMPLING_NS = NS_PER_MS,
};

_Static_assert(sizeof(struct usage_header) <= FIRST_BYTES, "the header fits");

static struct mapping mapping;
static bool is_sampling; /* guards all below, and the buffers of the files that this one calls */
static uint64_t next_ns, cpu_at_start_ns;

static struct usage_header *enter(void)
{
    if (__atomic_exchange_n(&is_sampling, true, __ATOMIC_ACQUIRE))
        return NULL;
    if (!mapping.base)
        __atomic_store_n(&is_sampling, false, __ATOMIC_RELEASE);
    return mapping.base;
}

static void leave(int saved_errno)
{
    errno = saved_errno;
    __atomic_store_n(&is_sampling, false, __ATOMIC_RELEASE);
}

static uint64_t cpu_clock_ns(clockid_t clock)
{
    struct timespec time = { 0 };

    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t used_ns(const struct rusage *used)
{
    return (uint64_t)(used->ru_utime.tv_sec + used->ru_stime.tv_sec) * NS_PER_SECOND +
           (uint64_t)(used->ru_utime.tv_usec + used->ru_stime.tv_usec) * 1000;
}

static void note_totals(struct usage_header *header)
{
    struct rusage own, children;

    if (getrusage(RUSAGE_SELF, &own) != 0 || getrusage(RUSAGE_CHILDREN, &children) != 0)
        return;
    header->total_cpu_ns = used_ns(&own) + used_ns(&children);
    header->max_rss_bytes = (uint64_t)own.ru_maxrss << 10;
}

void usage_open(void)
{
    static struct usage_header header;

    header.version = USAGE_VERSION;
    header.header_bytes = sizeof header;
    header.socket_bytes = sizeof(struct usage_socket);
    header.pid = (uint32_t)getpid();
    header.total_cpu_ns = header.max_rss_bytes = USAGE_UNKNOWN;
    header.wait_ns = header.all_wait_ns = header.threads = header.busy_threads = USAGE_UNKNOWN;
    memcpy(header.magic, USAGE_MAGIC, sizeof header.magic);
    settings_list(environ, header.settings, sizeof header.settings);
    mapping_create(&mapping, USAGE_SUFFIX, &header, sizeof header, FIRST_BYTES, USAGE_MAX_BYTES);
}

static void sample(struct usage_header *header, uint64_t now_ns)
{
    /* The thread's own clock, since a rank that waits for a core needs its samples most. */
    const uint64_t before_ns = cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID);

    header->sampled_ns = now_ns - MIN(header->start_ns, now_ns);
    header->cpu_ns = cpu_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start_ns;
    note_totals(header);
    tasks_sample(header);
    descriptors_sample(&mapping);

    const uint64_t cost_ns = cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
    const uint64_t saved_since =
        now_ns - MIN((uint64_t)FREE_SAMPLING_NS * TIME_PER_SAMPLING_TIME, now_ns);
    next_ns = MAX(next_ns, saved_since) + cost_ns * TIME_PER_SAMPLING_TIME;
}

void usage_take_baseline(void)
{
    const int saved_errno = errno;
    struct usage_header *header = enter();

    if (!header)
        return;
    cpu_at_start_ns = cpu_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    sample(header, 0);
    leave(saved_errno);
}

void usage_begin(uint64_t start_ns)
{
    struct usage_header *header = enter();

    if (!header)
        return;
    header->start_ns = start_ns;
    leave(errno);
}

static void sample_if(bool is_forced, uint64_t now_ns)
{
    const int saved_errno = errno;
    struct usage_header *header = enter();

    if (!header)
        return;
    if (header->start_ns && (is_forced || now_ns >= next_ns))
        sample(header, now_ns);
    leave(saved_errno);
}

void usage_offer(uint64_t now_ns)
{
    sample_if(false, now_ns);
}

void usage_sample(uint64_t now_ns)
{
    sample_if(true, now_ns);
}

__attribute__((destructor)) void usage_note_totals(void)
{
    const int saved_errno = errno;
    struct usage_header *header = enter();

    if (!header)
        return;
    note_totals(header);
    leave(saved_errno);
}

void usage_detach(void)
{
    mapping_detach(&mapping);
    mapping.base = NULL;
}
