#include "plugin/tasks.h"

#include <stdbool.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

enum { US_PER_SECOND = 1000000, KIBI = 1024 };

static struct rusage counted;

static bool has_all_cores_of_job(spank_t spank)
{
    const char *of_job = NULL, *of_step = NULL;

    spank_get_item(spank, S_JOB_ALLOC_CORES, &of_job);
    spank_get_item(spank, S_STEP_ALLOC_CORES, &of_step);
    return !of_job || !of_step || strcmp(of_job, of_step) == 0;
}

void tasks_describe(struct task_note *note, spank_t spank)
{
    uint16_t cpus = 0;
    uint32_t tasks = 0, cpus_per_task = 0;

    spank_get_item(spank, S_JOB_NCPUS, &cpus);
    spank_get_item(spank, S_JOB_LOCAL_TASK_COUNT, &tasks);
    spank_get_item(spank, S_STEP_CPUS_PER_TASK, &cpus_per_task);
    spank_get_item(spank, S_STEP_ALLOC_MEM, &note->memory_mb);
    /*
     * S_JOB_NCPUS counts whole cores. A step with --exact, which --cpus-per-task implies, is
     * accounted only the CPUs that its tasks asked for.
     */
    const bool is_exact = cpus_per_task > 1 || !has_all_cores_of_job(spank);
    note->cpus = is_exact ? MIN(cpus, tasks * MAX(cpus_per_task, 1)) : cpus;
}

void tasks_begin(void)
{
    getrusage(RUSAGE_CHILDREN, &counted);
}

static uint64_t microseconds_between(struct timeval from, struct timeval to)
{
    return (uint64_t)((to.tv_sec - from.tv_sec) * US_PER_SECOND + to.tv_usec - from.tv_usec);
}

void tasks_add_ended(struct task_note *note, spank_t spank)
{
    struct rusage now;
    uint32_t task = 0;

    getrusage(RUSAGE_CHILDREN, &now);
    spank_get_item(spank, S_TASK_GLOBAL_ID, &task);
    const uint64_t user = microseconds_between(counted.ru_utime, now.ru_utime);
    const uint64_t system = microseconds_between(counted.ru_stime, now.ru_stime);

    note->user_us += user;
    note->system_us += system;
    if (note->ended++ == 0 || user + system < note->min_cpu_us) {
        note->min_cpu_us = user + system;
        note->min_cpu_task = task;
    }
    /* The kernel keeps only the peak of all children, so a task that stays below it is not seen. */
    if (now.ru_maxrss > counted.ru_maxrss) {
        note->max_rss = (uint64_t)now.ru_maxrss * KIBI;
        note->max_rss_task = task;
    }
    counted = now;
}
