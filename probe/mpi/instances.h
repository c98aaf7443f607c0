/*
 * The ways in which the program has MPI open: MPI_Init, and each of its sessions. One of them lends
 * the group by which all ranks are numbered. Calls must not overlap.
 */
#pragma once

#include "probe/mpi/library.h"

/* session is NULL for MPI_Init. Returns false if it is known already, or its group is not to be
 * had. */
bool instance_add(const session_handle *session, int *rank, int *size);

/* Before the library ends it. Returns false if it is not known. */
bool instance_remove(const session_handle *session);

bool instances_remain(void);
