#include "collector/node/step.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "collector/dumps/copy.h"
#include "collector/dumps/isolated.h"
#include "collector/node/log.h"
#include "collector/node/outbox.h"
#include "collector/node/roster.h"
#include "common/bundle/topology.h"
#include "common/executable.h"
#include "common/files.h"
#include "common/user.h"
#include "common/user_room.h"

#define DAMAGED_SHELF "damaged"

enum { MAX_TOPOLOGY_BYTES = 64 << 10 };

struct reading {
    const struct step_note *note;
    int directory;
    struct groups groups;
};

static struct step_details details_of(const struct step_note *note)
{
    const struct task_note *local = &note->local;
    struct step_details details = unknown_step_details;

    if (!local->cpus)
        return details;
    details.cpus = local->cpus;
    details.memory_mb = local->memory_mb;
    /* No task runs in no time: without any, the hook ran where it could not see the tasks. */
    if (!note->has_ended || local->user_us + local->system_us == 0)
        return details;
    details.user_us = local->user_us;
    details.system_us = local->system_us;
    details.min_cpu_us = local->min_cpu_us;
    details.min_cpu_task = local->min_cpu_task;
    details.max_rss = local->max_rss ? local->max_rss : UNKNOWN;
    details.max_rss_task = local->max_rss ? local->max_rss_task : UNKNOWN;
    return details;
}

/* Fills in the fields that come from Slurm, and leaves those that come from the dumps. */
static void describe(struct bundle *bundle, const struct step_note *note)
{
    struct arena *arena = &bundle->arena;
    struct step_facts *step = &bundle->step;

    bundle->origin = ORIGIN_SLURM;
    bundle->cluster = arena_text(arena, note->cluster, sizeof note->cluster);
    bundle->job_id = note->job_id;
    bundle->restart = note->restart;
    bundle->uid = note->uid;
    step->id = note->step_id;
    step->node = arena_text(arena, note->node, sizeof note->node);
    step->name = arena_text(arena, note->name, sizeof note->name);
    step->nodes = note->nodes;
    step->tasks = note->tasks;
    step->parts = note->parts;
    step->start_ns = note->start_ns;
    step->end_ns = note->has_ended ? note->end_ns : UNKNOWN;
    step->exit_code = note->has_ended ? note->exit_code : UNKNOWN;
    step->exit_signal = note->has_ended ? note->exit_signal : UNKNOWN;
    step->details = details_of(note);
    if (!step->app && step->id < STEP_INTERACTIVE)
        step->app = step->name;
}

/* Replaces whatever the bundle had, since the reader of the dumps runs as the user. */
static void set_switches(struct bundle *bundle, const struct job_dir *job)
{
    size_t size;
    char *pattern = read_file_at(job->fd, TOPOLOGY_FILE, MAX_TOPOLOGY_BYTES, &size);
    char *address = pattern;

    strsep(&address, "\n");
    *(struct switch_path *)bundle_data(bundle, &data_kind_topology) =
        switch_path_parse(&bundle->arena, address, pattern, bundle->step.node);
    free(pattern);
}

static int open_dumps(const struct job_dir *job, const char *name)
{
    return openat(job->fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void read_dumps(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct error ignored;
    size_t size;
    char *silence = dump_copy(directory, SILENCE_FILE, EXPLANATION_SIZE, moment, &size, &ignored);

    /* The plugin leaves that file for every step, so without it the lack of dumps proves nothing.
     */
    const char *fallback = moment == DUMPS_LIVE ? NO_MPI_CALL
                           : silence            ? "no dump was made, and RunDir may have been full"
                                     : "no dump was found: the tasks did not start on a node, or "
                                       "something there removed files from RunDir";
    dumps_read(bundle, directory, moment, silence && *silence ? silence : fallback);
    free(silence);
}

void step_read(struct bundle *bundle, const struct job_dir *job, const char *name,
               const struct step_note *note, enum dumps_moment moment)
{
    int directory = open_dumps(job, name);

    bundle_init(bundle, BUNDLE_STEP, ORIGIN_SLURM);
    describe(bundle, note);
    read_dumps(bundle, directory, moment);
    set_switches(bundle, job);
    if (directory >= 0)
        close(directory);
}

void step_glance(struct bundle *bundle, const struct step_note *note, int directory)
{
    bundle_init(bundle, BUNDLE_STEP, ORIGIN_SLURM);
    describe(bundle, note);
    dumps_glance(bundle, directory);
}

static int read_as_user(struct bundle *bundle, const void *context, struct error *err)
{
    const struct reading *reading = context;

    if (user_become(reading->note->uid, reading->note->gid, reading->groups) < 0)
        return fail_errno(err, "cannot become user %u", reading->note->uid);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    read_dumps(bundle, reading->directory, DUMPS_FINAL);
    return 0;
}

/*
 * If the dumps cannot be read, fails where a retry might succeed. Otherwise the bundle records the
 * step as incomplete, with the reason.
 */
static int make_bundle(struct bundle *bundle, const struct courier *courier,
                       const struct job_dir *job, const struct reading *reading, struct error *err)
{
    struct isolated_work work = { read_as_user, reading, reading->directory,
                                  courier_patience_ms(courier) };

    describe(bundle, reading->note);
    enum isolated_result result = isolated_fill(bundle, &work, err);
    /* Slurm kills all of a step's processes, our reader among them. Try once more. */
    if (result == ISOLATED_KILLED)
        result = isolated_fill(bundle, &work, err);
    if (result != ISOLATED_DONE) {
        fail_within(err, "reading the dumps on %s failed", bundle->step.node);
        if (result != ISOLATED_FAILED && !job->is_overdue)
            return -1;
        bundle->step.incomplete = true;
        bundle->step.reason = arena_text(&bundle->arena, err->text, sizeof err->text);
    }
    /* The reader ran as the user, who could have forged the step's identity. Set it again. */
    describe(bundle, reading->note);
    set_switches(bundle, job);
    outbox_tell_lost(bundle, courier->config->spool_dir);
    bundle->step.is_only_step = roster_has_only_step(job);
    bundle->user = user_name(&bundle->arena, bundle->uid);
    return 0;
}

static void report_damage(struct bundle *bundle, const struct config *config, int directory)
{
    const char *label = arena_printf(&bundle->arena, "%u.%u", bundle->job_id, bundle->step.id);
    const char *shelf = arena_printf(&bundle->arena, "%s/" DAMAGED_SHELF, config->run_dir);

    node_log("step %s is partial: %s", label, bundle->step.reason ? bundle->step.reason : "");
    if (dumps_set_aside_starts(directory, shelf, label, user_room_bytes(config)) > 0)
        node_log("its damaged dumps are set aside in %s", shelf);
}

static int send_step(struct courier *courier, const struct job_dir *job, const char *name,
                     const struct step_note *note, struct error *err)
{
    struct reading reading = { note, open_dumps(job, name), job_dir_read_groups(job, note->uid) };
    struct bundle bundle;
    struct bytes encoded;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bool sent = make_bundle(&bundle, courier, job, &reading, err) == 0 &&
                dumps_encode(&bundle, &encoded, err) == 0 &&
                courier_send(courier, encoded, err) == 0;
    if (sent && bundle.step.incomplete)
        report_damage(&bundle, courier->config, reading.directory);
    bundle_free(&bundle);
    free(reading.groups.ids);
    if (reading.directory >= 0)
        close(reading.directory);
    return sent ? 0 : -1;
}

int step_collect(struct courier *courier, const struct job_dir *job, const char *name,
                 struct error *err)
{
    int lock = job_dir_lock(job, name, courier_lock_wait_ms(courier), err);
    char note_name[NAME_MAX + 1];
    struct step_note note;

    if (lock < 0)
        return -1;
    int status = job_dir_read_note(job, name, NOTE_SUFFIX, &note, err);
    if (status < 0 && errno == ENOENT) {
        status = 0;
    } else if (status == 0 && (status = send_step(courier, job, name, &note, err)) == 0) {
        /* Remove the note first, so that no later collector reads a half-deleted directory. */
        snprintf(note_name, sizeof note_name, "%s" NOTE_SUFFIX, name);
        unlinkat(job->fd, note_name, 0);
        remove_tree(job->fd, name);
    }
    close(lock);
    return status;
}
