/* The process's pinned and locked memory, of which the kernel keeps no peak. */
#pragma once

#include "common/dump/rcache.h"

/* Any thread may call these at any time. They allocate nothing and leave errno unchanged. */
void memory_measure(struct rcache_dump *dump);

/* Measures if a cache of this size is notably larger than any was before. */
void memory_note_growth(struct rcache_dump *dump, uint64_t bytes);
