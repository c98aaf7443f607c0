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

/*
 * The same for the writer, who goes before all queries: if there is no room, memory_reserve fails
 * for everyone, also for what they hold already, until there is or wait_ms have passed.
 */
bool memory_demand(size_t *held, size_t bytes, int wait_ms);

void memory_release(size_t *held);
