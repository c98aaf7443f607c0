#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/files.h"
#include "common/ompi_monitoring.h"

static const char *get(void *path, const char *name)
{
    return strcmp(name, "OMPI_MCA_mca_base_param_files") == 0 ? path : NULL;
}

static int set(void *path, const char *name, const char *value)
{
    if (strcmp(name, "OMPI_MCA_pml") == 0 && *value && *value != '^' &&
        !strstr(value, "monitoring"))
        abort();
    return 0;
}

/* Whatever Open MPI's parameter file says, a list of components that we write admits ours. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("parameters", MFD_CLOEXEC);
    char path[PATH_MAX];

    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (write_all(fd, data, size) < 0 ||
        ompi_monitoring_enable(&(struct environment){ get, set, path }, "/dumps") < 0)
        abort();
    close(fd);
    return 0;
}
