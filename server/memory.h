/*
 * An open bundle can take a hundred times its stored size. So whoever needs more than
 * UNRESERVED_BYTES reserves them first, from one budget for queries and uploads. For any thread.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Call before the first thread starts. Bounds what SQLite and malloc keep for later use. */
void memory_start(void);

/*
 * Raises *held, which starts at 0, to bytes. Fails if all reservations and the messages in memory
 * would then pass most, unless no one else holds any: the largest bundle opens only alone.
 */
bool memory_reserve(size_t *held, size_t bytes, size_t most);

void memory_release(size_t *held);
