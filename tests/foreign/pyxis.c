/* A stand-in for the pyxis plugin, for root's jobs: see tests/e2e/pyxis.bats. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include <limits.h>
#include <sched.h>
#include <slurm/spank.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mount.h>

SPANK_PLUGIN(pyxis, 1)

static char hidden[PATH_MAX];

static int on_image(int value, const char *path, int is_remote)
{
    (void)value, (void)is_remote;
    snprintf(hidden, sizeof hidden, "%s", path);
    return 0;
}

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
    static char name[] = "container-image", argument[] = "FOLDER", usage[] = "Hide FOLDER.";
    static struct spank_option option = { name, argument, usage, 1, 0, on_image };

    (void)argc, (void)argv;
    spank_option_register(spank, &option);
    return 0;
}

int slurm_spank_task_init(spank_t spank, int argc, char **argv)
{
    (void)spank, (void)argc, (void)argv;
    if (*hidden && (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
                    mount("tmpfs", hidden, "tmpfs", 0, NULL)))
        return -1;
    return 0;
}
