/* Takes a program's regions to the back end, and keeps those that are begun before MPI_Init. */
#pragma once

#include "probe/shim/backend.h"

/* From now on, offers every begin and end to the back end. */
void regions_connect(const struct backend *backend);

/* After that, begins the regions that the calling thread had open before MPI_Init. */
void regions_begin_early_ones(void);
