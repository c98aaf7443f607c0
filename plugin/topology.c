#include "plugin/topology.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/files.h"
#include "common/paths.h"
#include "common/run_dir.h"

/*
 * These two variables can be trusted, unlike the rest of the environment: slurmstepd overwrites
 * them from slurmd's configuration before it loads any plugin, also where there is no topology.
 * If a name is there twice, it overwrites the first, which is the one that is read here.
 */
void topology_note(const struct environment *environment, const char *job_dir, gid_t group)
{
    const char *address = environment_get(environment, "SLURM_TOPOLOGY_ADDR");
    const char *pattern = environment_get(environment, "SLURM_TOPOLOGY_ADDR_PATTERN");
    char path[PATH_MAX], *text;
    struct error ignored;

    if (!address || !pattern || strcmp(pattern, "node") == 0 ||
        path_format(path, &ignored, "%s/" TOPOLOGY_FILE, job_dir) < 0 ||
        asprintf(&text, "%s\n%s", pattern, address) < 0)
        return;
    replace_file_at(AT_FDCWD, path, text, strlen(text), group);
    free(text);
}
