#include "common/ompi_monitoring.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/executable.h"
#include "common/launch.h"
#include "common/paths.h"

#define ENABLE "OMPI_MCA_pml_monitoring_enable"
#define ENABLE_OUTPUT "OMPI_MCA_pml_monitoring_enable_output"
#define SITE_FILE "openmpi-mca-params.conf"
#define COMPONENT "monitoring"

enum { LINE_SIZE = 1024, MAX_LINES = 100000 };

/* Which components of one framework may be used: "ucx,ob1" or "^ucx". */
struct selection {
    const char *framework;
    bool found;
    char list[LINE_SIZE];
};

/* Open MPI takes "pml = ucx" and "--mca pml ucx"; the last such line holds. */
static void read_line(struct selection *selection, const char *line)
{
    char name[64], list[LINE_SIZE] = "";
    int after_name = 0;

    if (sscanf(line, " %63[a-z0-9_] =%n", name, &after_name) < 1)
        sscanf(line, " %*[-]mca %63s%n", name, &after_name);
    if (!after_name || strcmp(name, selection->framework) != 0)
        return;
    sscanf(line + after_name, " %1023[^#\r\n]", list);
    selection->found = true;
    memcpy(selection->list, list, sizeof list);
}

/* As in Open MPI, the first file that sets the framework's parameter wins. */
static void read_file(struct selection *selection, const char *directory, const char *name)
{
    char path[PATH_MAX], line[LINE_SIZE];
    struct error ignored;

    if (selection->found || !directory || path_format(path, &ignored, "%s%s", directory, name) < 0)
        return;
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    for (int count = 0; count < MAX_LINES && fgets(line, sizeof line, file); count++)
        read_line(selection, line);
    fclose(file);
}

static void read_named_files(struct selection *selection, const char *paths)
{
    char path[PATH_MAX];

    while (*(paths += strspn(paths, ","))) {
        int length = (int)strcspn(paths, ",");
        snprintf(path, sizeof path, "%.*s", length, paths);
        read_file(selection, "", path);
        paths += length;
    }
}

/* The prefix of the Open MPI that comes first on the job's PATH. */
static const char *find_prefix(const struct environment *environment, char prefix[PATH_MAX])
{
    const char *named = environment_get(environment, "OPAL_PREFIX");
    char tool[PATH_MAX];

    if (named)
        return named;
    if (!executable_find("ompi_info", environment_get(environment, "PATH"), tool) ||
        !realpath(tool, prefix))
        return NULL;
    for (int i = 0; i < 2 && strrchr(prefix, '/'); i++)
        *strrchr(prefix, '/') = '\0';
    return prefix;
}

static void read_default_files(const struct environment *environment, struct selection *selection)
{
    const char *site_dir = environment_get(environment, "OPAL_SYSCONFDIR");
    char buffer[PATH_MAX];

    read_file(selection, environment_get(environment, "HOME"), "/.openmpi/mca-params.conf");
    if (site_dir) {
        read_file(selection, site_dir, "/" SITE_FILE);
        return;
    }
    const char *prefix = find_prefix(environment, buffer);
    read_file(selection, prefix, "/etc/" SITE_FILE);
    /* Debian's and Red Hat's packages keep theirs outside their prefix. */
    if (!prefix || strcmp(prefix, "/usr") == 0)
        read_file(selection, "/etc/openmpi/", SITE_FILE);
    else if (strcmp(prefix, "/usr/lib64/openmpi") == 0) {
        read_file(selection, "/etc/openmpi-x86_64/", SITE_FILE);
        read_file(selection, "/etc/openmpi-aarch64/", SITE_FILE);
    }
}

/* A list of components excludes all others, so add the monitoring component to it. */
static int admit_component(const struct environment *environment, const char *framework)
{
    struct selection selection = { .framework = framework };
    char name[sizeof "OMPI_MCA_coll"], list[LINE_SIZE + sizeof "," COMPONENT] = "";

    snprintf(name, sizeof name, "OMPI_MCA_%s", framework);
    const char *value = environment_get(environment, name);
    const char *files = environment_get(environment, "OMPI_MCA_mca_base_param_files");
    if (value)
        snprintf(selection.list, sizeof selection.list, "%s", value);
    else if (files)
        read_named_files(&selection, files);
    else
        read_default_files(environment, &selection);

    bool excluding = selection.list[strspn(selection.list, " \t\"")] == '^', listed = false;
    char *end = list, *rest = selection.list;
    for (const char *item; (item = strtok_r(rest, "^, \t\"", &rest));) {
        if (strcmp(item, COMPONENT) == 0)
            listed = true;
        else
            end += sprintf(end, "%s%s", end > list ? "," : excluding ? "^" : "", item);
    }
    if (excluding)
        return listed ? environment_set(environment, name, list) : 0;
    if (listed || !*list)
        return 0;
    memcpy(end, "," COMPONENT, sizeof "," COMPONENT);
    return environment_set(environment, name, list);
}

int ompi_monitoring_enable(const struct environment *environment, const char *dump_dir)
{
    char prefix[PATH_MAX];
    struct error ignored;

    /* Level 2 keeps the library's messages apart from the user's; output 3 is a file per rank. */
    if (path_format(prefix, &ignored, "%s/" OMPI_DUMP_PREFIX, dump_dir) < 0 ||
        environment_set(environment, ENV_OMPI_PREFIX, prefix) < 0 ||
        environment_set(environment, ENABLE, "2") < 0 ||
        environment_set(environment, ENABLE_OUTPUT, "3") < 0 ||
        admit_component(environment, "pml") < 0 || admit_component(environment, "coll") < 0)
        return -1;
    return admit_component(environment, "osc");
}

/* The selections may stay: a monitoring component that is not enabled declines to run. */
void ompi_monitoring_disable(const struct environment *environment, const char *dump_dir)
{
    const char *prefix = environment_get(environment, ENV_OMPI_PREFIX);

    if (!prefix || strncmp(prefix, dump_dir, strlen(dump_dir)) != 0)
        return;
    environment_set(environment, ENABLE, NULL);
    environment_set(environment, ENABLE_OUTPUT, NULL);
    environment_set(environment, ENV_OMPI_PREFIX, NULL);
}
