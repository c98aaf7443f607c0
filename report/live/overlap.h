/* One more step beside a running job's own, whose tasks print the nodes' snapshots. */
#pragma once

#include <stdio.h>

#include "common/bundle/bundle.h"

/* Returns the step's output, from its start, or NULL. cause is set to srun's first complaint. */
FILE *overlap_run(const struct bundle *job, struct error *cause);
