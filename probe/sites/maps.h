/* What /proc/self/maps says of an address. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct address_range {
    uint64_t low, high;
};

/* Finds the mapping. path, which may be NULL, gets its file's absolute name, or "". */
bool maps_find(uint64_t address, struct address_range *range, char *path, size_t path_size);
