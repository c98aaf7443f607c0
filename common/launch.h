/* What a launcher, the plugin or "mpiacct run", tells the processes that it monitors. */
#pragma once

#include <stdlib.h>

/* The step's dump directory. Without it the probe only passes calls through. */
#define ENV_DUMP_DIR "MPIACCT_DUMP_DIR"
/* A decimal set of enum monitor_part; MONITOR_DEFAULT if absent. */
#define ENV_PARTS "MPIACCT_PARTS"
/* The cap on a rank's memory in bytes, and the time between rcache samples in milliseconds. */
#define ENV_PROBE_MEMORY "MPIACCT_PROBE_MEMORY"
#define ENV_RCACHE_INTERVAL "MPIACCT_RCACHE_INTERVAL"
/* Shell patterns, parted by commas or blanks, of programs that the probe must leave alone. */
#define ENV_EXCLUDE "MPIACCT_EXCLUDE"
/* 1 if the launcher's stderr is a terminal, which a task cannot see for itself. */
#define ENV_TERMINAL "MPIACCT_TERMINAL"

/*
 * Hydra's mpiexec starts a step, and then overwrites the variables of that step's ranks with its
 * own. So a step that is started from another repeats its directory under a name that the other
 * does not have, and the innermost name holds.
 */
static const char *const dump_dir_variables[] = {
    ENV_DUMP_DIR, ENV_DUMP_DIR "_1", ENV_DUMP_DIR "_2", ENV_DUMP_DIR "_3", ENV_DUMP_DIR "_4",
};
enum { DUMP_DIR_LEVELS = sizeof dump_dir_variables / sizeof *dump_dir_variables };

/* Where this process is to leave its dumps, or NULL if it is not monitored. */
static inline const char *launch_dump_dir(void)
{
    const char *directory = secure_getenv(ENV_DUMP_DIR);

    if (!directory || !*directory)
        return NULL;
    for (int level = DUMP_DIR_LEVELS - 1; level > 0; level--) {
        const char *inner = getenv(dump_dir_variables[level]);
        if (inner)
            return inner;
    }
    return directory;
}

/* Below the installation's prefix. */
#define PROBE_PATH "lib/mpiacct/libmpiacct.so"
#define COLLECTOR_PATH "lib/mpiacct/mpiacct-collect"

/* The probe's function that gives, by name, what a call would reach without the probe. */
#define PROBE_LOOKUP "mpiacct_probe_next"

/* Open MPI's monitoring writes OMPI_DUMP_PREFIX.RANK.prof into the dump directory. */
#define OMPI_DUMP_PREFIX "ompi"
#define ENV_OMPI_PREFIX "OMPI_MCA_pml_monitoring_filename"

enum monitor_part {
    MONITOR_P2P = 1 << 0,
    MONITOR_COLL = 1 << 1,
    MONITOR_RMA = 1 << 2,
    MONITOR_RCACHE = 1 << 3,
    MONITOR_OMPI = 1 << 4,
    MONITOR_SUMMARY = 1 << 5,
    MONITOR_PCONTROL = 1 << 6, /* MPI_Pcontrol names regions, as under IPM */
    MONITOR_DEFAULT = MONITOR_P2P | MONITOR_COLL | MONITOR_RMA | MONITOR_RCACHE,
};
