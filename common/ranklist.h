/* Lists of ranks as text: "0-3,8,16-62:2", where ":2" is a stride. */
#pragma once

#include <stdint.h>

#include "common/arena.h"

struct ranklist {
    LIST(uint32_t) ranks;
};

/* Keeps the order of the ranks. */
char *ranklist_format(struct arena *arena, const uint32_t *ranks, size_t count);

/* Appends the ranks. Returns -1 if the text is no such list, or the list would pass max_count. */
int ranklist_parse(struct arena *arena, const char *text, size_t max_count, struct ranklist *list);

/* For qsort and bsearch, on uint32_t or on structs that begin with one. */
int compare_ranks(const void *left, const void *right);
