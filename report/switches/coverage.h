/* Whether the selected steps' switches were recorded. Statuses as in call.h. */
#pragma once

#include "report/call/call.h"

/* Why a job has none. */
#define NO_SWITCHES_WHY                                                                            \
    "they need Slurm's topology/tree or topology/block (see \"scontrol show topology\"), and "     \
    "this release of mpiacct on the nodes"

struct switch_coverage {
    bool has_one_leaf;
    bool has_uplinks; /* a run is known to have had nodes on both sides of one */
};

/* Refuses a selection without switches, and gives notice of nodes without one. */
int switches_need(struct call *call, const char *label, struct switch_coverage *coverage);
