#include "plugin/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/parts.h"
#include "common/summary.h"
#include "plugin/option.h"

static unsigned parts;
static char step_id[sizeof "4294967295.4294967295"];

void launcher_begin(void)
{
    option_export();
    if (option_given(&own_environment, &parts) && spank_context() == S_CTX_LOCAL)
        environment_set(&own_environment, ENV_TERMINAL, isatty(STDERR_FILENO) ? "1" : NULL);
}

void launcher_note_step(spank_t spank)
{
    /* Of a heterogeneous step, any one component comes here. Its leader's id names them all. */
    const char *leader = getenv("SLURM_JOB_ID_HET_GROUP_0");
    uint32_t job, step;

    if (spank_get_item(spank, S_JOB_ID, &job) == ESPANK_SUCCESS &&
        spank_get_item(spank, S_JOB_STEPID, &step) == ESPANK_SUCCESS)
        snprintf(step_id, sizeof step_id, "%u.%u",
                 leader ? (uint32_t)strtoul(leader, NULL, 10) : job, step);
}

void launcher_end(const char *config_path)
{
    struct error err;

    if (!(parts & MONITOR_SUMMARY) || !*step_id)
        return;
    if (summary_print(step_id, "--conf", config_path, &err) < 0)
        fprintf(stderr, "mpiacct: %s\n", err.text);
    parts = MONITOR_OFF;
}
