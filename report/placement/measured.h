/* What a job's record says of its traffic and of where its ranks ran. Statuses as in call.h. */
#pragma once

#include "common/hostlist.h"
#include "report/charts/world.h"
#include "report/placement/partition.h"

struct measured_job {
    struct graph graph;
    bool is_thinned; /* the graph has only each rank's heaviest peers, and less than their bytes */
    uint64_t bytes;  /* point-to-point, between known ranks */
    uint64_t unplaced_bytes; /* to peers that are not known */
    struct hosts hosts;      /* none in an import */
    uint32_t *node_of;       /* each rank's place in hosts */
};

/* Loads the world that was entered. Refuses one in which a rank or its traffic is missing. */
int measured_job_load(struct call *call, const struct world *world, struct measured_job *job);

struct crossing {
    uint64_t offnode, offswitch;
};

/* The bytes that cross with job->node_of, and with another map: exact, also if it is thinned. */
int measured_job_compare(struct call *call, const struct measured_job *job,
                         const struct fabric *fabric, const uint32_t *moved_to,
                         struct crossing *before, struct crossing *after);
