#include "probe/count/launcher.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/hash.h"

#define SLURM_NAMESPACE "slurm.pmix."

enum { COMMAND_LINE_BYTES = 4096 };

/* Slurm comes last, since an mpirun inside a job leaves its variables at those of a daemon. */
static const struct launcher {
    const char *rank, *size, *local_size;
} launchers[] = {
    { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE" },
    { "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS" },
    { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL },
};

static uint32_t number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;

    return text ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

static uint32_t slurm_tasks_on_node(void)
{
    uint32_t count = 0;

    for (const char *list = getenv("SLURM_GTIDS"); list; list = strchr(list + 1, ','))
        count++;
    return count;
}

static size_t read_proxy_command(char *line, size_t size)
{
    struct ucred proxy;
    socklen_t length = sizeof proxy;
    char path[sizeof "/proc/4294967295/cmdline"];

    if (!getenv("PMI_FD") ||
        getsockopt((int)number_in("PMI_FD"), SOL_SOCKET, SO_PEERCRED, &proxy, &length) != 0)
        return 0;
    snprintf(path, sizeof path, "/proc/%d/cmdline", proxy.pid);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const ssize_t got = read(fd, line, size);
    close(fd);
    return got > 0 ? (size_t)got : 0;
}

/* Hydra puts no name for a launch in the environment, but gives each node's proxy the same two. */
static uint64_t hydra_launch(void)
{
    char line[COMMAND_LINE_BYTES + 2] = "";
    const char *end = line + read_proxy_command(line, COMMAND_LINE_BYTES);
    uint64_t launch = 0;

    for (const char *word = line; word < end; word += strlen(word) + 1)
        if (strcmp(word, "--control-port") == 0 || strcmp(word, "--pgid") == 0)
            launch = hash_add_text(launch, word + strlen(word) + 1);
    return launch;
}

static uint64_t launch(void)
{
    const uint64_t hydra = hydra_launch();
    const char *pmix = getenv("PMIX_NAMESPACE"), *pmi = getenv("PMI_JOBID");

    if (hydra)
        return hydra;
    /* Slurm 24.11 gives the components of a heterogeneous step one name, but a key each. */
    if (pmix && strncmp(pmix, SLURM_NAMESPACE, strlen(SLURM_NAMESPACE)) == 0)
        return hash_add_text(0, pmix);
    /* Open MPI 4 names a launch with 16 bits, but also gives it a random key. */
    if (pmix)
        return hash_add_text(hash_add_text(0, pmix),
                             getenv("OMPI_MCA_orte_precondition_transports"));
    return hash_add_text(0, pmi ? pmi : getenv("SLURM_STEP_ID"));
}

void launcher_describe(struct dump_header *header)
{
    header->world = hash_add_text(launch(), getenv("SLURM_JOB_ID"));
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const struct launcher *launcher = &launchers[i];
        if (!getenv(launcher->rank))
            continue;
        header->rank = number_in(launcher->rank);
        header->world_size = number_in(launcher->size);
        header->local_size = number_in(launcher->local_size);
        break;
    }
    if (header->rank >= header->world_size)
        header->rank = header->world_size = 0;
    if (!header->local_size)
        header->local_size = slurm_tasks_on_node();
}
