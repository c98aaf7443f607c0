#include "plugin/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/parts.h"
#include "common/summary.h"
#include "plugin/option.h"
#include "plugin/roster.h"

static bool has_option;
static unsigned parts;
static char step_id[SUMMARY_ID_SIZE];

void launcher_begin(void)
{
    option_export();
    has_option = option_given(&own_environment, &parts);
    if (spank_context() != S_CTX_LOCAL)
        return;
    roster_begin_launch();
    if (has_option)
        environment_set(&own_environment, ENV_TERMINAL, isatty(STDERR_FILENO) ? "1" : NULL);
}

void launcher_note_step(spank_t spank, const char *config_path)
{
    /*
     * In a heterogeneous step, srun calls this hook for one arbitrary component, whose S_JOB_ID is
     * its own. SLURM_JOB_ID is the leader's id, which selects all the components.
     */
    const char *job = getenv("SLURM_JOB_ID");
    char number[sizeof "4294967295"];
    uint32_t step;

    if (!job || spank_get_item(spank, S_JOB_STEPID, &step) != ESPANK_SUCCESS)
        return;
    roster_note_launch(spank, config_path, has_option ? &parts : NULL);
    snprintf(number, sizeof number, "%u", step);
    summary_name_step(step_id, job, number);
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
