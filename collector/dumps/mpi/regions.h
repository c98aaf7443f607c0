#pragma once

#include "collector/dumps/mpi/records.h"

/* Adds the dump's regions, once the rank is whole. Those that are open last to its end. */
void dump_add_regions(struct bundle *bundle, const struct rank_record *rank,
                      const struct dump_records *records);
