#include "collector/node/roster.h"

#include "common/files.h"
#include "common/parts.h"
#include "common/roster.h"

void roster_describe(struct bundle *facts, const struct job_dir *job)
{
    char *marks = roster_read(job->fd);
    struct step_note script;
    struct error ignored;

    if (!marks)
        return;
    const bool ran_script = job_dir_read_note(job, SCRIPT_FILE, "", &script, &ignored) == 0;
    const bool knows_all = facts->job.final && (ran_script || !facts->job.has_script);
    facts->job.roster_state = knows_all ? ROSTER_WHOLE : ROSTER_AWAITED;
    if (facts->job.final) {
        facts->job.roster = arena_text(&facts->arena, marks, ROSTER_MAX_STEPS);
        facts->job.monitored_script =
            ran_script && script.parts != MONITOR_OFF ? script.step_id : 0;
    }
    free(marks);
}

bool roster_is_owed(const struct job_dir *job)
{
    char *marks = job->ended_ns && is_own(job->fd, SCRIPT_FILE) ? roster_read(job->fd) : NULL;
    const bool is_owed = roster_has_monitored(marks);

    free(marks);
    return is_owed;
}

bool roster_has_only_step(const struct job_dir *job)
{
    char *marks = roster_read(job->fd);
    const bool is_alone = marks && marks[0] == ROSTER_WHOLE_JOB && !marks[1];

    free(marks);
    return is_alone;
}
