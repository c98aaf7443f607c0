/* Whether Slurm is told to load the plugin, and does. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/child_output.h"
#include "common/paths.h"
#include "report/doctor/doctor.h"
#include "report/doctor/plugstack.h"

/* Where a configless slurmd or sackd keeps what it fetched. */
#define FETCHED_CONF "/run/slurm/conf/slurm.conf"

static bool is_same_file(const char *left_path, const char *right_path)
{
    struct stat left, right;

    return stat(left_path, &left) == 0 && stat(right_path, &right) == 0 &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

static void check_line(struct doctor *doctor, const struct plugin_line *line)
{
    struct error err;
    char installed[PATH_MAX] = "";

    path_installed_config(installed, &err);
    const char *conf = line->conf ? line->conf : installed;
    if (access(conf, R_OK) != 0)
        diagnose(doctor, "plugstack", VERDICT_FAULT,
                 "create that file, readable by all; mpiacct.conf(5) describes it",
                 "%s uses %s, which cannot be read, so mpiacct would not find what jobs record",
                 line->place, conf);
    else if (!is_same_file(conf, doctor->config->path))
        diagnose(doctor, "plugstack", VERDICT_WARNING,
                 "name one file in both places, or set MPIACCT_CONF to the plugin's",
                 "%s uses %s, but mpiacct reads %s", line->place, conf, doctor->config->path);
    else if (line->required)
        diagnose(doctor, "plugstack", VERDICT_WARNING, "change \"required\" to \"optional\"",
                 "%s is required, so every job would fail after an upgrade of Slurm", line->place);
    else
        diagnose(doctor, "plugstack", VERDICT_OK, NULL, "%s", line->place);
}

/* Returns whether the plugin is named once, and exists. */
static bool check_plugstack(struct doctor *doctor, const char *path, bool is_copy)
{
    struct plugstack found = plugstack_read(doctor->arena, path);
    struct error err;
    char own[PATH_MAX] = PLUGIN_NAME;

    path_installed(own, "lib/mpiacct/" PLUGIN_NAME, &err);
    const struct plugin_line *line = found.lines.items;
    if (found.endless) {
        diagnose(doctor, "plugstack", VERDICT_FAULT, "let no file include itself",
                 "%s includes files more than %d deep, or more than %d of them", path,
                 PLUGSTACK_MAX_DEPTH, PLUGSTACK_MAX_FILES);
    } else if (found.lines.count == 0) {
        diagnose(doctor, "plugstack", VERDICT_FAULT,
                 arena_printf(doctor->arena, "add this line %s:\noptional %s",
                              is_copy ? "to plugstack.conf itself on slurmctld's host, and run "
                                        "scontrol reconfigure"
                                      : "on every host",
                              own),
                 "%s does not name the plugin", path);
    } else if (found.lines.count > 1) {
        diagnose(doctor, "plugstack", VERDICT_FAULT, "remove one of the two lines",
                 "the plugin is named twice, in %s and %s", line[0].place, line[1].place);
    } else if (line->plugin[0] == '/' && access(line->plugin, R_OK) != 0) {
        diagnose(
            doctor, "plugstack", VERDICT_FAULT,
            arena_printf(doctor->arena, "install the plugin on this host, and name it %s", own),
            "%s names %s, which cannot be read", line->place, line->plugin);
    } else {
        check_line(doctor, line);
        return true;
    }
    return false;
}

/* srun itself is the judge of whether a plugin fits. */
static void check_loads(struct doctor *doctor, bool has_seen_line)
{
    const char *help = child_output(doctor->arena, (const char *[]){ "srun", "--help", NULL });
    const char *version =
        child_output(doctor->arena, (const char *[]){ "srun", "--version", NULL });
    const char *cause = doctor_line(doctor, help, "srun: ");

    version = doctor_line(doctor, version, "slurm");
    version = version ? version + strcspn(version, "0123456789") : "?";
    if (help && strstr(help, "--monitor"))
        diagnose(doctor, "plugin", VERDICT_OK, NULL, "Slurm %s loads it", version);
    else if (!has_seen_line && !cause)
        diagnose(doctor, "plugin", VERDICT_FAULT,
                 "name it in plugstack.conf on slurmctld's host, and run scontrol reconfigure",
                 "Slurm %s does not load it with the configuration that it fetches", version);
    else
        diagnose(doctor, "plugin", VERDICT_FAULT,
                 arena_printf(doctor->arena, "build and install mpiacct against Slurm %s", version),
                 "Slurm %s does not load it: %s", version,
                 cause ? cause : "it may have been built for another release");
}

static void check_one_machine(struct doctor *doctor)
{
    const char *nodes = child_output(doctor->arena, (const char *[]){ "sinfo", "-ho", "%D", NULL });

    if (!*doctor->config->server && nodes && strtol(nodes, NULL, 10) > 1)
        diagnose(doctor, "server", VERDICT_WARNING, "run mpiacctd on one host, and set Server",
                 "there are several nodes and no Server, so each node writes a file of its own");
}

/*
 * The slurm.conf that this host's commands read, or NULL if they fetch it into memory each time.
 * scontrol tells only the controller's, which on a configless site is not this host's.
 */
static const char *find_conf(struct doctor *doctor, const char *settings)
{
    const char *controllers = doctor_line(doctor, settings, "SLURM_CONF ");
    const char *parameters = doctor_line(doctor, settings, "SlurmctldParameters ");
    bool is_configless = parameters && strcasestr(parameters, "enable_configless");
    const char *candidates[] = { getenv("SLURM_CONF"), is_configless ? NULL : controllers,
                                 "/etc/slurm/slurm.conf", FETCHED_CONF, controllers };

    for (size_t i = 0; i < LENGTH(candidates); i++)
        if (candidates[i] && strncmp(candidates[i], "/proc/", strlen("/proc/")) != 0 &&
            access(candidates[i], R_OK) == 0)
            return candidates[i];
    return NULL;
}

void check_slurm(struct doctor *doctor)
{
    const char *settings =
        child_output(doctor->arena, (const char *[]){ "scontrol", "show", "config", NULL });
    const char *plugstack = doctor_line(doctor, settings, "PlugStackConfig ");

    if (!settings) {
        diagnose(doctor, "slurm", VERDICT_SKIPPED, NULL,
                 "not installed; \"mpiacct run\" needs none");
        return;
    }
    if (!plugstack) {
        diagnose(doctor, "slurm", VERDICT_WARNING, "start slurmctld, or set SLURM_CONF",
                 "it does not answer, so the plugin is unchecked: %s",
                 arena_text(doctor->arena, settings, strcspn(settings, "\n")));
        return;
    }
    const char *conf = find_conf(doctor, settings);
    if (strcmp(plugstack, "(null)") == 0)
        plugstack = "plugstack.conf";
    if (*plugstack != '/' && !conf) {
        diagnose(doctor, "plugstack", VERDICT_SKIPPED, NULL,
                 "this host fetches it from slurmctld; check it on a node, with srun");
        check_loads(doctor, false);
    } else if (check_plugstack(doctor, plugstack_path(doctor->arena, conf, plugstack),
                               *plugstack != '/' && is_same_file(conf, FETCHED_CONF))) {
        check_loads(doctor, true);
    }
    check_slurm_fit(doctor, settings, conf);
    check_one_machine(doctor);
}
