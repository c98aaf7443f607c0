#include "plugin/pyxis.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/container.h"
#include "common/files.h"
#include "common/paths.h"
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
    static const char note[] = NOT_IN_CONTAINER CONTAINER_NEEDS("enroot's mounts.d");
    char path[PATH_MAX];

    if (path_format(path, err, "%s/" CONTAINER_FILE, (const char *)dump_dir) < 0)
        return -1;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return -1;
    int result = write_all(fd, note, strlen(note));
    close(fd);
    return result;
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
