#include "nettest/task.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/arena.h"
#include "common/quantity.h"

static bool read_variable(const char *name, uint64_t *value)
{
    const char *text = getenv(name);

    return text && parse_count(text, value);
}

static bool read_task(const char *rank, const char *count, struct task *task)
{
    return read_variable(rank, &task->rank) && read_variable(count, &task->count);
}

struct task task_find(void)
{
    struct task own = { 0 }, slurm = { .by_srun = true };
    bool in_step = read_task("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", &slurm);

    /* Under mpirun, Slurm's variables are those of mpirun's daemon. srun sets PMI_RANK too. */
    if (read_task("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", &own) ||
        (read_task("PMI_RANK", "PMI_SIZE", &own) && getenv("MPI_LOCALRANKID")))
        return own;
    return in_step ? slurm : (struct task){ .count = 1 };
}

const char *task_node_name(void)
{
    static char host[HOST_NAME_MAX + 1];
    const char *node = getenv("SLURMD_NODENAME");

    if (node && task_find().by_srun)
        return node;
    gethostname(host, sizeof host - 1);
    host[strcspn(host, ".")] = '\0';
    return host;
}

struct switch_path task_switches(struct arena *arena)
{
    return switch_path_parse(arena, getenv("SLURM_TOPOLOGY_ADDR"),
                             getenv("SLURM_TOPOLOGY_ADDR_PATTERN"), task_node_name());
}

/* A launcher may kill every task as soon as one has failed. */
int task_exit_status(int status)
{
    if (task_find().rank != 0)
        sleep(1);
    return status;
}
