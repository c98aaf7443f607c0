#include "plugin/script_summary.h"

#include <grp.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <unistd.h>

#include "common/dump/mpi.h"
#include "common/files.h"
#include "common/launch.h"
#include "common/summary.h"
#include "plugin/guard.h"

struct search {
    const char *dump_dir;
    bool has_ranks;
};

static int find_ranks(void *state, struct error *err)
{
    struct search *search = state;
    DIR *listing = opendir(search->dump_dir);

    if (!listing)
        return fail_errno(err, "cannot list %s", search->dump_dir);
    for (const char *name; !search->has_ranks && (name = next_name(listing));)
        search->has_ranks = has_suffix(name, DUMP_SUFFIX);
    closedir(listing);
    return 0;
}

bool script_summary_is_due(const struct job *job, const char *dump_dir)
{
    struct search search = { .dump_dir = dump_dir };
    struct error ignored;

    return job->note.step_id == SLURM_BATCH_SCRIPT && job->note.parts & MONITOR_SUMMARY &&
           guard_run(find_ranks, &search, sizeof search, &ignored) == 0 && search.has_ranks;
}

struct printing {
    spank_t spank;
    const struct step_note *note;
    const char *config_path;
};

/* The user can inspect the command that follows, so it must hold nothing of slurmstepd's. */
static int become_user(const struct printing *printing, struct error *err)
{
    const struct step_note *note = printing->note;
    gid_t *groups;
    int group_count;

    if (spank_get_item(printing->spank, S_JOB_SUPPLEMENTARY_GIDS, &groups, &group_count) ||
        spank_get_item(printing->spank, S_JOB_ENV, &environ))
        return fail(err, "Slurm does not describe the job's user");
    close_other_descriptors(-1, -1);
    if (getuid() == note->uid)
        return 0;
    if (setgroups((size_t)group_count, groups) < 0 ||
        setresgid(note->gid, note->gid, note->gid) < 0 ||
        setresuid(note->uid, note->uid, note->uid) < 0)
        return fail_errno(err, "cannot become user %u", note->uid);
    return 0;
}

static int print_as_user(void *state, struct error *err)
{
    const struct printing *printing = state;
    char job[sizeof "4294967295"], id[SUMMARY_ID_SIZE];

    if (become_user(printing, err) < 0)
        return -1;
    snprintf(job, sizeof job, "%u", printing->note->job_id);
    summary_name_step(id, job, "batch");
    return summary_print(id, "--conf", printing->config_path, err);
}

/* slurmstepd has made the job's error file its own stderr. */
void script_summary_print(spank_t spank, const struct job *job, const char *config_path)
{
    struct printing printing = { spank, &job->note, config_path };
    struct error err;

    if (guard_run_programs(print_as_user, &printing, sizeof printing, &err) < 0)
        dprintf(STDERR_FILENO, "mpiacct: no summary: %s\n", err.text);
}
