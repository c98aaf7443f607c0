/* Whether the container runtimes on PATH let the probe in, and start whatever becomes of it. */
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "common/child_output.h"
#include "common/executable.h"
#include "common/launch.h"
#include "common/paths.h"
#include "report/doctor/doctor.h"
#include "report/doctor/mounts.h"

enum { PROBE_DIRECTORY, RUN_DIRECTORY, NEEDED_DIRECTORIES };

static bool is_made_at_boot(struct doctor *doctor, const char *path)
{
    const char *rules =
        child_output(doctor->arena, (const char *[]){ "systemd-tmpfiles", "--cat-config", NULL });

    for (const char *at = rules; at && (at = strstr(at, path)); at++)
        if (strchr("/ \t\n", at[strlen(path)]))
            return true;
    return false;
}

static bool vanishes_at_boot(const char *path)
{
    static const char *const places[] = { "/run/", "/var/run/", "/dev/shm/" };

    for (size_t i = 0; i < LENGTH(places); i++)
        if (strncmp(path, places[i], strlen(places[i])) == 0)
            return true;
    return false;
}

/* Apptainer takes a bind whose source is missing for a fatal error, in every container. */
static void check_binds(struct doctor *doctor, const char *runtime, const char *conf,
                        const char *const *needed)
{
    struct arena *arena = doctor->arena;
    const char *text = doctor_read(doctor, conf), *run_dir = needed[RUN_DIRECTORY];
    const char *lacking = "";
    const char *make_at_boot = arena_printf(
        arena, "put \"d %s 0755 root root\" in /etc/tmpfiles.d/mpiacct.conf, and run %s", run_dir,
        "systemd-tmpfiles --create");
    bool names_run_dir =
        apptainer_conf_binds(arena, text, run_dir) &&
        !apptainer_conf_binds(arena, text, dirname(arena_printf(arena, "%s", run_dir)));

    for (int i = 0; i < NEEDED_DIRECTORIES; i++)
        if (!apptainer_conf_binds(arena, text, needed[i]))
            lacking = arena_printf(arena, "%s\nbind path = %s", lacking, needed[i]);
    if (apptainer_conf_binds(arena, text, needed[PROBE_DIRECTORY]) &&
        !apptainer_conf_binds(arena, text,
                              dirname(arena_printf(arena, "%s", needed[PROBE_DIRECTORY]))) &&
        access(needed[PROBE_DIRECTORY], F_OK) != 0)
        diagnose(doctor, runtime, VERDICT_FAULT, "install the probe here, or take that line out",
                 "%s binds %s, which is missing, so no container starts", conf,
                 needed[PROBE_DIRECTORY]);
    else if (names_run_dir && access(run_dir, F_OK) != 0)
        diagnose(doctor, runtime, VERDICT_FAULT, make_at_boot,
                 "%s binds %s, which is missing, so no container starts", conf, run_dir);
    else if (names_run_dir && vanishes_at_boot(run_dir) && !is_made_at_boot(doctor, run_dir))
        diagnose(doctor, runtime, VERDICT_FAULT, make_at_boot,
                 "%s binds %s, which nothing makes at boot, so no container would start then", conf,
                 run_dir);
    else if (!*lacking)
        diagnose(doctor, runtime, VERDICT_OK, NULL, "%s binds the probe and RunDir", conf);
    else if (access(needed[PROBE_DIRECTORY], F_OK) == 0)
        diagnose(doctor, runtime, VERDICT_WARNING, arena_printf(arena, "add to it:%s", lacking),
                 "%s lacks mpiacct's binds, so containers are not counted", conf);
}

static void check_apptainer(struct doctor *doctor, const char *runtime, const char *setting,
                            const char *const *needed)
{
    const char *built = child_output(doctor->arena, (const char *[]){ runtime, "buildcfg", NULL });
    const char *conf =
        doctor_line(doctor, built, arena_printf(doctor->arena, "%s_CONF_FILE", setting));
    const char *chosen = getenv(arena_printf(doctor->arena, "%s_CONFIG_FILE", setting));

    if (conf)
        check_binds(doctor, runtime, chosen && *chosen ? chosen : conf, needed);
}

static const char *read_all(struct doctor *doctor, const char *pattern)
{
    const char *text = "";
    glob_t files;

    if (glob(pattern, 0, NULL, &files) != 0)
        return text;
    for (size_t i = 0; i < files.gl_pathc; i++)
        text = arena_printf(doctor->arena, "%s\n%s", text, doctor_read(doctor, files.gl_pathv[i]));
    globfree(&files);
    return text;
}

/* enroot is a script that has the default built in, which its enroot.conf may change. */
static const char *enroot_directory(struct doctor *doctor, const char *enroot)
{
    const char *chosen = getenv("ENROOT_SYSCONF_PATH");
    const char *quoted =
        doctor_line(doctor, doctor_read(doctor, enroot), "config::export ENROOT_SYSCONF_PATH");
    const char *built_in = quoted && *quoted == '"'
                               ? arena_text(doctor->arena, quoted + 1, strcspn(quoted + 1, "\""))
                               : "/etc/enroot";

    if (!chosen)
        chosen = doctor_line(
            doctor, doctor_read(doctor, arena_printf(doctor->arena, "%s/enroot.conf", built_in)),
            "ENROOT_SYSCONF_PATH");
    return chosen && *chosen == '/' ? chosen : built_in;
}

static void check_enroot(struct doctor *doctor, const char *const *needed)
{
    struct arena *arena = doctor->arena;
    char enroot[PATH_MAX];

    if (!executable_find("enroot", getenv("PATH"), enroot))
        return;
    const char *mounts = arena_printf(arena, "%s/mounts.d", enroot_directory(doctor, enroot));
    const char *text = read_all(doctor, arena_printf(arena, "%s/*.fstab", mounts));
    const char *lacking = "";

    for (int i = 0; i < NEEDED_DIRECTORIES; i++) {
        bool may_fail;
        if (!enroot_fstab_binds(arena, text, needed[i], &may_fail)) {
            lacking = arena_printf(arena, "%s\n%s %s none x-create=dir,bind,nofail,silent", lacking,
                                   needed[i], needed[i]);
        } else if (!may_fail && access(needed[i], F_OK) != 0) {
            diagnose(doctor, "enroot", VERDICT_FAULT, "add nofail to that entry's options",
                     "%s mounts %s, which is missing, so no container starts", mounts, needed[i]);
            return;
        }
    }
    if (!*lacking)
        diagnose(doctor, "enroot", VERDICT_OK, NULL, "%s mounts the probe and RunDir", mounts);
    else if (access(needed[PROBE_DIRECTORY], F_OK) == 0)
        diagnose(doctor, "enroot", VERDICT_WARNING,
                 arena_printf(arena, "add to %s/50-mpiacct.fstab:%s", mounts, lacking),
                 "%s lacks mpiacct's entries, so containers are not counted", mounts);
}

void check_containers(struct doctor *doctor)
{
    char probe[PATH_MAX];
    struct error ignored;

    if (path_installed(probe, PROBE_PATH, &ignored) < 0)
        return;
    const char *needed[] = {
        [PROBE_DIRECTORY] = dirname(probe), [RUN_DIRECTORY] = doctor->config->run_dir
    };
    check_apptainer(doctor, "apptainer", "APPTAINER", needed);
    check_apptainer(doctor, "singularity", "SINGULARITY", needed);
    check_enroot(doctor, needed);
}
