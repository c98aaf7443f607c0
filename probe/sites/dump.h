/* The file that holds a rank's call sites. Calls must not overlap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/dump/mpi.h"
#include "common/dump/sites.h"

bool sites_dump_open(const struct dump_header *rank);
void sites_dump_detach(void);

/* Returns a zeroed record, or NULL if it would end past limit. Readers see it once published. */
void *sites_dump_append(enum sites_type type, size_t size, size_t limit);
void sites_dump_publish(void);

uint32_t sites_dump_offset(const void *record);
