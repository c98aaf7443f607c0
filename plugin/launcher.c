#include "plugin/launcher.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/parts.h"
#include "common/summary.h"
#include "plugin/option.h"

enum { MOST_COMPONENTS = 128 };

static unsigned parts;
static char step_id[MOST_COMPONENTS * sizeof ",4294967295.4294967295"]; /* a list, for -j */

void launcher_begin(void)
{
    option_export();
    if (option_given(&own_environment, &parts) && spank_context() == S_CTX_LOCAL)
        environment_set(&own_environment, ENV_TERMINAL, isatty(STDERR_FILENO) ? "1" : NULL);
}

void launcher_note_step(spank_t spank)
{
    size_t used = strlen(step_id);
    uint32_t job, step;

    /* A heterogeneous step comes here once for each component. */
    if (spank_get_item(spank, S_JOB_ID, &job) == ESPANK_SUCCESS &&
        spank_get_item(spank, S_JOB_STEPID, &step) == ESPANK_SUCCESS)
        snprintf(step_id + used, sizeof step_id - used, "%s%u.%u", used ? "," : "", job, step);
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
