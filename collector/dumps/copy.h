/* A private copy of a file that its owner may be changing, or may have made to do harm. */
#pragma once

#include "collector/dumps/dumps.h"

/* Returns the contents, with a NUL after them, for the caller to free; or NULL. */
char *dump_copy(int directory, const char *name, size_t max_bytes, enum dumps_moment moment,
                size_t *size, struct error *err);
