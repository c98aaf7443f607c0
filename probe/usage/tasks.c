#include "probe/usage/tasks.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/clock.h"
#include "probe/usage/proc.h"

#define OWN_THREADS "mpiacct-"

enum { MOST_EARLY_THREADS = 1024, BUSY_FROM_NS = 20 * NS_PER_MS };

struct task {
    pid_t id;
    uint64_t run_ns, wait_ns;
};

struct survey {
    uint64_t elapsed_ns;
    bool has_times;
    uint64_t threads, busy_threads, wait_ns, all_wait_ns;
    uint64_t cpus[USAGE_CPU_WORDS];
};

/* Those that the first sample found, with what they had used by then. */
static struct task early[MOST_EARLY_THREADS];
static size_t early_count;
static bool was_sampled;

static void add_cpus(struct survey *survey, pid_t id)
{
    static uint64_t cpus[USAGE_CPU_WORDS];

    if (sched_getaffinity(id, sizeof cpus, (cpu_set_t *)cpus) == 0)
        for (size_t i = 0; i < USAGE_CPU_WORDS; i++)
            survey->cpus[i] |= cpus[i];
}

static struct task since_start(struct task task)
{
    if (!was_sampled && early_count < MOST_EARLY_THREADS)
        early[early_count++] = task;
    for (const struct task *first = early; first < early + early_count; first++)
        if (first->id == task.id && first->run_ns <= task.run_ns && first->wait_ns <= task.wait_ns)
            return (struct task){ task.id, task.run_ns - first->run_ns,
                                  task.wait_ns - first->wait_ns };
    return task;
}

/* A helper that only wakes now and then can wait long on a full node, but hardly runs. */
static bool is_busy(const struct task *task, uint64_t elapsed_ns)
{
    return task->run_ns + task->wait_ns >= MAX(elapsed_ns / 10, BUSY_FROM_NS) &&
           task->run_ns >= elapsed_ns / 200;
}

static void visit(void *context, int directory, const char *name)
{
    struct survey *survey = context;
    struct task task = { .id = (pid_t)strtol(name, NULL, 10) };
    char text[80], *rest;

    if (!proc_read(directory, name, "comm", text, sizeof text) ||
        (task.id != getpid() && strncmp(text, OWN_THREADS, strlen(OWN_THREADS)) == 0))
        return;
    survey->threads++;
    if (!proc_read(directory, name, "schedstat", text, sizeof text))
        return;
    task.run_ns = strtoull(text, &rest, 10);
    task.wait_ns = strtoull(rest, NULL, 10);
    /* A kernel that does not keep these shows zeros. */
    survey->has_times |= task.run_ns > 0;
    task = since_start(task);

    const bool busy = is_busy(&task, survey->elapsed_ns);
    if (busy || task.id == getpid()) {
        survey->wait_ns = MAX(survey->wait_ns, MIN(task.wait_ns, survey->elapsed_ns));
        survey->all_wait_ns += task.wait_ns;
    }
    if (busy) {
        survey->busy_threads++;
        add_cpus(survey, task.id);
    }
}

/* A thread that has ended is no longer listed, so each figure keeps the most that was seen. */
static void raise_to(uint64_t *figure, uint64_t value)
{
    if (*figure == USAGE_UNKNOWN || value > *figure)
        *figure = value;
}

void tasks_sample(struct usage_header *header)
{
    static struct survey survey;

    memset(&survey, 0, sizeof survey);
    survey.elapsed_ns = header->sampled_ns;
    add_cpus(&survey, 0);
    if (proc_each("/proc/self/task", visit, &survey) && survey.threads > 0)
        raise_to(&header->threads, survey.threads);
    was_sampled = true;
    if (survey.has_times) {
        raise_to(&header->wait_ns, survey.wait_ns);
        raise_to(&header->all_wait_ns, survey.all_wait_ns);
        raise_to(&header->busy_threads, MAX(survey.busy_threads, 1));
    }
    if (!survey.has_times || MAX(survey.busy_threads, 1) == header->busy_threads)
        memcpy(header->cpus, survey.cpus, sizeof header->cpus);
}
