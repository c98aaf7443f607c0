/* What the fuzzers of the kinds of dump share. */
#pragma once

#include "collector/dumps/kind.h"

/* Returns whether the file is accepted; aborts if it then fails to load, or one of the queries. */
bool try_dump(const struct dump_kind *kind, struct bytes file, const char *const *queries);

/* Every three bytes of edits are an offset and the value to put there. */
void edit_dump(void *dump, size_t size, struct bytes edits);
