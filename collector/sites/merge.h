/* Sums the ranks' call sites into their node's. */
#pragma once

#include "collector/sites/records.h"
#include "common/bundle/bundle.h"

/* The sites' times never come to more than the rank's time in MPI. */
void sites_add_rank(struct bundle *bundle, const struct rank_record *rank,
                    const struct site_records *records);

/*
 * Call once, after the last rank. Bounds the section: cheap stacks lose their callers, and the
 * cheapest go. Leaves the costliest first.
 */
void sites_trim(struct arena *arena, struct sites_section *section);
