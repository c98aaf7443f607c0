#include "collector/node/watch.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/pulse.h"
#include "collector/node/step.h"
#include "collector/sites/merge.h"
#include "collector/sites/naming.h"
#include "common/paths.h"
#include "common/user.h"

enum { LONGEST_PAUSE_SECONDS = 600, LOW_PRIORITY = 10 };

static int note_fd;

static void exit_if_note_is_gone(int signal_number)
{
    struct stat status;

    (void)signal_number;
    if (fstat(note_fd, &status) < 0 || status.st_nlink == 0)
        _exit(0);
}

/*
 * A step's end replaces its note, and the epilog removes it. Not inotify: root has 128 instances by
 * default, which a node full of one-core jobs would take from systemd and from Slurm itself.
 */
static int exit_with_note(const struct job_dir *job, const char *dump_dir, struct error *err)
{
    const struct sigaction action = { .sa_handler = exit_if_note_is_gone, .sa_flags = SA_RESTART };
    char note[PATH_MAX];
    sigset_t none;

    if (path_format(note, err, "%s" NOTE_SUFFIX, basename(dump_dir)) < 0)
        return -1;
    note_fd = openat(job->fd, note, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (note_fd < 0 || sigaction(SIGIO, &action, NULL) < 0 ||
        fcntl(job->fd, F_NOTIFY, DN_RENAME | DN_DELETE | DN_MULTISHOT) < 0)
        return fail_errno(err, "cannot watch %s" NOTE_SUFFIX, dump_dir);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return 0;
}

/* The watcher starts before Slurm confines the step, so it could run on other jobs' cores. */
static void move_to_cores_of_ranks(const struct bundle *bundle)
{
    cpu_set_t all, own;

    CPU_ZERO(&all);
    EACH (rank, bundle->ranks)
        if (rank->state != RANK_FINALIZED &&
            sched_getaffinity((pid_t)rank->pid, sizeof own, &own) == 0)
            CPU_OR(&all, &all, &own);
    /* An empty set changes nothing. */
    sched_setaffinity(0, sizeof all, &all);
}

/* Returns whether this node may have more to name later. */
static bool name_sites(const struct step_note *note, int directory)
{
    struct bundle bundle;

    step_glance(&bundle, note, directory);
    const bool is_chosen = !bundle.ranks.count || sites_node_is_chosen(&bundle);
    if (is_chosen && bundle_find(&bundle, &data_kind_sites)) {
        move_to_cores_of_ranks(&bundle);
        sites_trim(&bundle.arena, bundle_data(&bundle, &data_kind_sites));
        sites_name(&bundle, directory, DUMPS_LIVE);
        sites_remember_names(&bundle, directory);
    }
    bundle_free(&bundle);
    return is_chosen;
}

static int watch_in(const struct job_dir *job, const char *dump_dir, struct error *err)
{
    const char *name = basename(dump_dir);
    struct step_note note;

    if (exit_with_note(job, dump_dir, err) < 0 ||
        job_dir_read_note(job, name, NOTE_SUFFIX, &note, err) < 0)
        return -1;
    if (note.has_ended)
        return 0;
    const struct groups groups = job_dir_read_groups(job, note.uid);
    const int status = user_become(note.uid, note.gid, groups);
    free(groups.ids);
    if (status < 0)
        return fail_errno(err, "cannot become user %u", note.uid);

    const int directory = openat(job->fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory < 0)
        return fail_errno(err, "cannot open %s", name);
    pulse_start(dump_dir);
    setpriority(PRIO_PROCESS, 0, LOW_PRIORITY);
    unsigned seconds = 1;
    do {
        /* Other steps' notes interrupt the sleep. */
        for (unsigned left = seconds; left > 0;)
            left = sleep(left);
        seconds = MIN(2 * seconds, LONGEST_PAUSE_SECONDS);
    } while (name_sites(&note, directory));
    for (;;)
        pause();
}

int watch_step(const char *dump_dir, struct error *err)
{
    const char *name = basename(dump_dir);
    char path[PATH_MAX];
    struct job_dir job;

    if (path_format(path, err, "%.*s", (int)(name - dump_dir), dump_dir) < 0)
        return -1;
    if (job_dir_open(&job, path) < 0)
        return fail_errno(err, "cannot open %s", path);
    const int status = watch_in(&job, dump_dir, err);
    job_dir_close(&job);
    return status;
}
