/* What a job's record says of its traffic and of where its ranks ran. Statuses as in call.h. */
#pragma once

#include "common/hostlist.h"
#include "report/charts/world.h"
#include "report/placement/graph.h"

struct measured_job {
    struct graph graph;
    uint64_t bytes;          /* point-to-point, between known ranks */
    uint64_t unplaced_bytes; /* to peers that are not known */
    struct hosts hosts;      /* none in an import */
    uint32_t *node_of;       /* each rank's place in hosts */
};

/* Loads the world that was entered. Refuses one in which a rank or its traffic is missing. */
int measured_job_load(struct call *call, const struct world *world, struct measured_job *job);
