/* What the launcher's environment says about a rank. */
#pragma once

#include "common/dump/mpi.h"

/*
 * Sets world and local_size, and rank and world_size as far as they are known before MPI_Init.
 * Call it before MPI_Init, which changes the environment.
 */
void launcher_describe(struct dump_header *header);
