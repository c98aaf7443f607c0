#pragma once

#include "collector/dumps/mpi/records.h"

/* Adds when the rank worked, unless it paused or called MPI from several threads. */
void dump_add_phases(struct bundle *bundle, const struct rank_record *rank,
                     const struct dump_records *records);
