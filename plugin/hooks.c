/* Routes each hook. All succeed whatever happens: a failure would end the job or drain the node. */
#include <stdint.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <slurm/spank.h>
SPANK_PLUGIN(mpiacct, 1)
#pragma GCC visibility pop

#include "plugin/epilog.h"
#include "plugin/launcher.h"
#include "plugin/option.h"
#include "plugin/prolog.h"
#include "plugin/step.h"
#include "plugin/tasks.h"

/* plugstack.conf's conf=FILE, or NULL for the installed file. */
static const char *config_path(int argc, char **argv)
{
    static const char key[] = "conf=";
    const char *path = NULL;

    for (int i = 0; i < argc; i++) {
        if (strncmp(argv[i], key, strlen(key)) == 0)
            path = argv[i] + strlen(key);
        else
            slurm_info("mpiacct: plugstack.conf: ignoring \"%s\"; only conf=FILE is known",
                       argv[i]);
    }
    return path;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
    if (spank_context() != S_CTX_SLURMD && spank_context() != S_CTX_JOB_SCRIPT)
        option_register(spank);
    return ESPANK_SUCCESS;
}

int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
    if (spank_context() == S_CTX_REMOTE)
        step_begin(spank, config_path(argc, argv));
    else
        launcher_begin();
    return ESPANK_SUCCESS;
}

int slurm_spank_local_user_init(spank_t spank, int argc, char **argv)
{
    launcher_note_step(spank, config_path(argc, argv));
    return ESPANK_SUCCESS;
}

int slurm_spank_user_init(spank_t spank, int argc, char **argv)
{
    step_become_user(spank);
    return ESPANK_SUCCESS;
}

int slurm_spank_task_init(spank_t spank, int argc, char **argv)
{
    step_enter_task(spank);
    return ESPANK_SUCCESS;
}

int slurm_spank_task_post_fork(spank_t spank, int argc, char **argv)
{
    tasks_begin();
    return ESPANK_SUCCESS;
}

int slurm_spank_task_exit(spank_t spank, int argc, char **argv)
{
    step_leave_task(spank);
    return ESPANK_SUCCESS;
}

int slurm_spank_exit(spank_t spank, int argc, char **argv)
{
    if (spank_context() == S_CTX_LOCAL)
        launcher_end(config_path(argc, argv));
    return ESPANK_SUCCESS;
}

int slurm_spank_job_prolog(spank_t spank, int argc, char **argv)
{
    prolog_run(spank, config_path(argc, argv));
    return ESPANK_SUCCESS;
}

int slurm_spank_job_epilog(spank_t spank, int argc, char **argv)
{
    epilog_run(spank, config_path(argc, argv));
    return ESPANK_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters) */
