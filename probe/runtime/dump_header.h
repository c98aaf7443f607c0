/* The start of a rank's dump. */
#pragma once

#include "common/dump/mpi.h"
#include "probe/runtime/mapping.h"

/* Fills in what is known of a process without asking MPI or its launcher. */
void dump_header_init(struct dump_header *header, enum dump_state state, const char *library);

/* Leaves a dump that only says why this process is not counted. */
bool dump_excuse(struct mapping *mapping, enum dump_state reason, const char *library);
