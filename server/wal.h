/*
 * Bounds SQLite's write-ahead log, which can start again only at a moment when no reader uses it.
 * From WAL_LONG_BYTES on, a thread makes such a moment: it lets the long queries end, starts no
 * others, and empties the log. Meanwhile commits are spaced out, so that each holds more bundles.
 * After a further WAL_GRACE_BYTES the long queries are stopped, to start again on the empty log:
 * no bundle is ever refused for the sake of a query.
 *
 * A reader in another process, such as a backup, holds up commits for WAL_RESTART_MS at most. The
 * log then grows, and the next try comes when it has doubled.
 */
#pragma once

#include <stdbool.h>

#include "common/error.h"

/* The scheduler must run from before wal_start until after wal_stop. */
int wal_start(const char *database, struct error *err);
void wal_stop(void);

/*
 * Each writer calls this before a transaction. Waits while the log is being emptied. Returns false
 * if the log is long, and only what must not wait should be written.
 */
bool wal_prepare_write(void);

/* Call after a commit. Pauses while the log is long, and the longer the fuller it is. */
void wal_pace(void);
