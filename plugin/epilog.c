#include "plugin/epilog.h"

#include "plugin/collector.h"
#include "plugin/directories.h"
#include "plugin/guard.h"
#include "plugin/roster.h"

struct epilog {
    const char *config_path;
    uint32_t job_id;
    struct config config;
    char ended_dir[PATH_MAX];
    bool has_backlog;
};

static int end_job(void *state, struct error *err)
{
    struct epilog *epilog = state;

    if (config_load_ignoring_environment(&epilog->config, epilog->config_path, err) < 0)
        return -1;
    epilog->has_backlog = has_entry(epilog->config.run_dir, BACKOFF_FILE);
    if (job_dir_end(epilog->ended_dir, &epilog->config, epilog->job_id, err) < 0)
        return -1;
    if (*epilog->ended_dir && roster_discard_idle(epilog->ended_dir))
        *epilog->ended_dir = '\0';
    return 0;
}

/*
 * Slurm does not reliably pass --monitor to the epilog, so a job counts as monitored if it has a
 * directory.
 */
void epilog_run(spank_t spank, const char *config_path)
{
    struct epilog epilog = { .config_path = config_path };
    struct error err;

    if (spank_get_item(spank, S_JOB_ID, &epilog.job_id) != ESPANK_SUCCESS)
        return;
    if (guard_run(end_job, &epilog, sizeof epilog, &err) < 0)
        slurm_info("mpiacct: job %u: %s", epilog.job_id, err.text);
    else if (*epilog.ended_dir)
        collector_run(&epilog.config, "epilog", epilog.ended_dir);
    else if (epilog.has_backlog)
        collector_run(&epilog.config, "retry", NULL);
}
