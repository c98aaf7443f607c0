/* The finding noisy-neighbour. Only a world that is network-bound can have it. */
#pragma once

#include "report/diagnosis/finding.h"

struct bound_worlds {
    LIST(int64_t) ids;
};

/* Notes the world if the finding, one of its causes, is network-bound. */
void noisy_consider(struct call *call, struct bound_worlds *worlds, const struct finding *finding,
                    int64_t world);

/* Adds a finding for each that had heavy neighbours that the caller may know of. */
int noisy_find(struct call *call, const struct bound_worlds *worlds, struct findings *findings);
