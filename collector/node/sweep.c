#include "collector/node/sweep.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "collector/node/log.h"
#include "collector/node/reporter.h"
#include "collector/node/step.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/paths.h"

enum { ORPHAN_SECONDS = 24 * 3600 };

static size_t report(struct courier *courier, const struct job_dir *job, const char *path,
                     const char *allocation)
{
    struct error err;

    if (reporter_run(courier, job, allocation, &err) == 0)
        return 0;
    node_log("the facts of %s wait: %s", path, err.text);
    return 1;
}

static size_t collect(struct courier *courier, const struct job_dir *job, const char *path,
                      const char *step)
{
    struct error err;

    if (step_collect(courier, job, step, &err) == 0)
        return 0;
    node_log("%s/%s waits: %s", path, step, err.text);
    return 1;
}

/* A missing directory is no failure: another collector has finished the job and removed it. */
static size_t report_unopened(const char *path)
{
    if (errno == ENOENT)
        return 0;
    node_log("cannot open %s: %s", path, strerror(errno));
    return 1;
}

size_t sweep_step(struct courier *courier, const char *dump_dir)
{
    const char *step = basename(dump_dir);
    char path[PATH_MAX];
    struct job_dir job;
    struct error ignored;

    if (step == dump_dir ||
        path_format(path, &ignored, "%.*s", (int)(step - dump_dir - 1), dump_dir) < 0 ||
        job_dir_open(&job, path) < 0)
        return report_unopened(dump_dir);
    size_t waiting = collect(courier, &job, path, step);
    waiting += report(courier, &job, path, NULL);
    job_dir_close(&job);
    return waiting;
}

static bool has_ended(const struct job_dir *job, const char *step)
{
    struct step_note note;
    struct error ignored;

    return job->ended_ns ||
           (job_dir_read_note(job, step, NOTE_SUFFIX, &note, &ignored) == 0 && note.has_ended);
}

static bool is_past_its_epilog(const struct courier *courier, uint64_t ended_ns)
{
    return ended_ns && ended_ns + courier->config->collect_timeout_ms * NS_PER_MS < clock_wall_ns();
}

size_t sweep_job(struct courier *courier, const char *path, const char *allocation)
{
    struct job_dir job;

    if (job_dir_open(&job, path) < 0)
        return report_unopened(path);
    job.is_overdue = is_past_its_epilog(courier, job.ended_ns);
    /* Ask slurmctld first: it forgets a requeued run as soon as this epilog ends. */
    size_t waiting = report(courier, &job, path, allocation);
    EACH (step, job.steps)
        if (has_ended(&job, *step))
            waiting += collect(courier, &job, path, *step);
    if (job.ended_ns && !waiting)
        remove_tree(AT_FDCWD, path);
    job_dir_close(&job);
    return waiting;
}

/*
 * Ends a job whose epilog this node missed, because it was down or misconfigured. Every node of a
 * long job gets here too, so a node asks slurmctld only once the directory has been idle for a day.
 */
static void end_if_orphaned(const struct courier *courier, char path[PATH_MAX])
{
    char ended[PATH_MAX];
    struct error ignored;
    struct stat status;

    if (stat(path, &status) < 0 || status.st_mtime > time(NULL) - ORPHAN_SECONDS ||
        utimensat(AT_FDCWD, path, NULL, 0) < 0)
        return;
    if (reporter_finds_ended(courier, (uint32_t)strtoul(basename(path), NULL, 10)) &&
        path_format(ended, &ignored, ENDED_FORMAT, path, clock_wall_ns()) == 0 &&
        rename(path, ended) == 0)
        memcpy(path, ended, sizeof ended);
}

size_t sweep_leftovers(struct courier *courier)
{
    bool is_flush = courier->occasion == AT_FLUSH;
    DIR *listing = list_directory(courier->run_dir);
    size_t waiting = 0;

    for (const char *name; (name = next_name(listing));) {
        char path[PATH_MAX];
        struct error ignored;
        if (!isdigit((unsigned char)*name) || !is_own(courier->run_dir, name) ||
            (!is_flush && !has_suffix(name, ENDED_SUFFIX)) ||
            path_format(path, &ignored, "%s/%s", courier->config->run_dir, name) < 0)
            continue;
        if (!has_suffix(name, ENDED_SUFFIX))
            end_if_orphaned(courier, path);
        waiting += sweep_job(courier, path, NULL);
        if (!is_flush)
            break;
    }
    if (listing)
        closedir(listing);
    return waiting;
}
