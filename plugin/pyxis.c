#include "plugin/pyxis.h"

#include <string.h>

#include "common/container.h"
#include "plugin/directories.h"
#include "plugin/guard.h"
#include "plugin/job.h"

/* Slurm looks an option up by its name, whichever plugin registered it. */
static bool has_option(spank_t spank, char *name)
{
    struct spank_option option = { .name = name, .has_arg = 1 };
    char *value;

    return spank_option_getopt(spank, &option, &value) == ESPANK_SUCCESS;
}

static int write_note(void *dump_dir, struct error *err)
{
    return dump_dir_add_text(dump_dir, CONTAINER_FILE,
                             NOT_IN_CONTAINER CONTAINER_NEEDS("enroot's mounts.d"), err);
}

void pyxis_prepare(spank_t spank, char *dump_dir)
{
    static char image[] = "container-image", name[] = "container-name";
    const struct environment environment = job_environment(spank);
    const bool has_container = has_option(spank, image) || has_option(spank, name) ||
                               environment_get(&environment, "PYXIS_CONTAINER_IMAGE") ||
                               environment_get(&environment, "PYXIS_CONTAINER_NAME");
    struct error ignored;

    environment_set(&environment, ENV_IN_CONTAINER, has_container ? "1" : NULL);
    if (has_container)
        guard_run(write_note, dump_dir, strlen(dump_dir) + 1, &ignored);
}
