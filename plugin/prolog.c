#include "plugin/prolog.h"

#include <stdlib.h>

#include "plugin/directories.h"
#include "plugin/guard.h"

struct prolog {
    const char *config_path;
    uint32_t job_id;
    struct error warning;
};

/*
 * In a step the user can forge the partition and account. In the prolog they come from Slurm's
 * signed credential, so the exclusion is decided here.
 */
static int note_exclusion(void *state, struct error *err)
{
    struct prolog *prolog = state;
    struct config config;

    if (config_load_ignoring_environment(&config, prolog->config_path, err) < 0)
        return -1;
    prolog->warning = config.warning;
    const char *key =
        config_excludes_job(&config, getenv("SLURM_JOB_PARTITION"), getenv("SLURM_JOB_ACCOUNT"));
    return job_dir_set_exclusion(&config, prolog->job_id, key, err);
}

void prolog_run(spank_t spank, const char *config_path)
{
    struct prolog prolog = { .config_path = config_path };
    struct error err;

    if (spank_get_item(spank, S_JOB_ID, &prolog.job_id) == ESPANK_SUCCESS &&
        guard_run(note_exclusion, &prolog, sizeof prolog, &err) < 0)
        slurm_info("mpiacct: job %u: %s", prolog.job_id, err.text);
    if (*prolog.warning.text)
        slurm_info("mpiacct: warning: %s", prolog.warning.text);
}
