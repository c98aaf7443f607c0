/* Takes from slurmctld's answer what slurmctld also tells slurmdbd, and so sacct. */
#pragma once

#include <slurm/slurm.h>

#include "common/bundle/bundle.h"

/* Call once the bundle's other facts are set. */
void job_details_describe(struct bundle *bundle, const job_info_t *info);
