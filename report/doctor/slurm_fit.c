/* Whether mpiacct.conf fits Slurm's own settings. */
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "report/doctor/doctor.h"
#include "report/doctor/mounts.h"
#include "report/doctor/plugstack.h"

static void check_timeout(struct doctor *doctor, const char *settings, const char *name)
{
    const char *value = doctor_line(doctor, settings, arena_printf(doctor->arena, "%s ", name));
    double limit = value ? strtod(value, NULL) : 0;
    double own = (double)doctor->config->collect_timeout_ms / MS_PER_SECOND;
    double allowed = limit / SLURM_LIMIT_PER_COLLECT_TIMEOUT;

    if (limit > 0 && own > allowed)
        diagnose(doctor, "timeout", VERDICT_WARNING,
                 arena_printf(doctor->arena, "lower CollectTimeout to %g, or raise %s to %g",
                              allowed, name, own * SLURM_LIMIT_PER_COLLECT_TIMEOUT),
                 "Slurm drains a node after its %s of %g s, so collecting is cut off after %g s, "
                 "and not after CollectTimeout's %g s",
                 name, limit, allowed, own);
}

static void check_namespace(struct doctor *doctor, const char *settings, const char *conf)
{
    const char *type = doctor_line(doctor, settings, "NamespaceType ");
    const char *run_dir = doctor->config->run_dir, *text = "";
    char real[PATH_MAX];

    /* Its name until Slurm 25.05. */
    if (!type)
        type = doctor_line(doctor, settings, "JobContainerType ");
    if (!type || !(strstr(type, "tmpfs") || strstr(type, "linux")))
        return;
    const char *file = strstr(type, "tmpfs") ? "job_container.conf" : "namespace.yaml";
    if (conf)
        text = doctor_read(doctor, plugstack_path(doctor->arena, conf, file));
    if (namespace_conf_hides(doctor->arena, text, run_dir) ||
        (realpath(run_dir, real) && namespace_conf_hides(doctor->arena, text, real)))
        diagnose(doctor, "RunDir", VERDICT_FAULT,
                 "set RunDir to a place that jobs share with the host, such as /run/mpiacct",
                 "%s hides %s from jobs", type, run_dir);
}

void check_slurm_fit(struct doctor *doctor, const char *settings, const char *conf)
{
    check_namespace(doctor, settings, conf);
    check_timeout(doctor, settings, "UnkillableStepTimeout");
    check_timeout(doctor, settings, "PrologEpilogTimeout");
    check_timeout(doctor, settings, "EpilogTimeout");
}
