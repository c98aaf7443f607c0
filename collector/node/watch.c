#include "collector/node/watch.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "collector/dumps/pulse.h"
#include "collector/node/step.h"
#include "collector/sites/naming.h"
#include "common/paths.h"
#include "common/user.h"

enum { LONGEST_PAUSE_SECONDS = 600, LOW_PRIORITY = 10 };

/* A step's end replaces its note, and the epilog removes it. Either then sends a fatal SIGIO. */
static int die_with_note(const char *dump_dir, struct error *err)
{
    const int events = inotify_init1(IN_CLOEXEC);
    char note[PATH_MAX];
    sigset_t none;

    if (path_format(note, err, "%s" NOTE_SUFFIX, dump_dir) < 0)
        return -1;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (events < 0 || fcntl(events, F_SETOWN, getpid()) < 0 ||
        fcntl(events, F_SETFL, O_ASYNC) < 0 ||
        inotify_add_watch(events, note, IN_ATTRIB | IN_MODIFY | IN_DELETE_SELF) < 0)
        return fail_errno(err, "cannot watch %s", note);
    return 0;
}

/* Returns whether this node may have more to name later. */
static bool name_sites(const struct job_dir *job, const char *name, const struct step_note *note,
                       int directory)
{
    struct bundle bundle;

    step_read(&bundle, job, name, note, DUMPS_LIVE);
    const bool is_chosen = !bundle.ranks.count || sites_node_is_chosen(&bundle);
    if (is_chosen)
        sites_remember_names(&bundle, directory);
    bundle_free(&bundle);
    return is_chosen;
}

static int watch_in(const struct job_dir *job, const char *dump_dir, struct error *err)
{
    const char *name = basename(dump_dir);
    struct step_note note;

    if (job_dir_read_note(job, name, NOTE_SUFFIX, &note, err) < 0)
        return -1;
    if (note.has_ended)
        return 0;
    if (user_become(note.uid, note.gid) < 0)
        return fail_errno(err, "cannot become user %u", note.uid);

    const int directory = openat(job->fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory < 0)
        return fail_errno(err, "cannot open %s", name);
    pulse_start(dump_dir);
    setpriority(PRIO_PROCESS, 0, LOW_PRIORITY);
    unsigned seconds = 1;
    do {
        sleep(seconds);
        seconds = MIN(2 * seconds, LONGEST_PAUSE_SECONDS);
    } while (name_sites(job, name, &note, directory));
    for (;;)
        pause();
}

int watch_step(const char *dump_dir, struct error *err)
{
    const char *name = basename(dump_dir);
    char path[PATH_MAX];
    struct job_dir job;

    if (die_with_note(dump_dir, err) < 0 ||
        path_format(path, err, "%.*s", (int)(name - dump_dir), dump_dir) < 0)
        return -1;
    if (job_dir_open(&job, path) < 0)
        return fail_errno(err, "cannot open %s", path);
    const int status = watch_in(&job, dump_dir, err);
    job_dir_close(&job);
    return status;
}
