/* Why one MPI world was slow: a pure function of its evidence. */
#pragma once

#include "report/causes/evidence.h"
#include "report/diagnosis/finding.h"

/* With less useful time than this, a run is not healthy even if no cause is found. */
#define HEALTHY_EFFICIENCY 0.8

struct diagnosis {
    struct findings findings; /* in no order; no second is in the cost of two */
    const char *unjudged;     /* why its time says nothing of its health, or NULL */
    /* Seconds over the ranks that work, which leaves out one that only hands work out. */
    double capacity, useful;
    double cpu_wait;   /* the part of useful that went on waiting for a core; NaN if not recorded */
    double off_cpu;    /* the part of useful in which ranks surely wanted no core */
    double dispatcher; /* the rank that was left out, or NaN */
    double ranks;
};

/* The texts are allocated in arena, or are constants. */
struct diagnosis diagnose_world(struct arena *arena, const struct world_evidence *world);
