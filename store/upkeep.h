/* Backups, checks and the write-ahead log. The first two see one moment of the database, and hold
 * up no writer. */
#pragma once

#include "store/store.h"

/*
 * Writes a copy that only its owner can read. It appears under path once it is complete and synced.
 */
int store_backup(struct store *store, const char *path, struct error *err);

/* Lasts as long as the store. */
const char *store_log_path(struct store *store);

/* Empties the write-ahead log. Waits for those who still read it; commits must pause meanwhile. */
int store_empty_log(struct store *store, struct error *err);

typedef void fault_handler(void *context, const char *fault);

/* Reads all that is stored, and reports each fault. Fails only if it cannot go on looking. */
int store_check(struct store *store, fault_handler *on_fault, void *context, struct error *err);
