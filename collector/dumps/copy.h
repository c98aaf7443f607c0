/* Copies a dump into private memory. Its owner may still be writing it, or may have crafted it. */
#pragma once

#include "collector/dumps/dumps.h"

/* Returns the contents, with a NUL after them, for the caller to free; or NULL. */
char *dump_copy(int directory, const char *name, size_t max_bytes, enum dumps_moment moment,
                size_t *size, struct error *err);

/* Fills start with the first bytes of such a file, and returns whether it has that many. */
bool dump_peek(int directory, const char *name, void *start, size_t size);
