/* Backups and checks. Both see one moment of the database, and hold up no writer. */
#pragma once

#include "store/store.h"

/*
 * Writes a copy that only its owner can read. It appears under path once it is complete and synced.
 */
int store_backup(struct store *store, const char *path, struct error *err);

typedef void fault_handler(void *context, const char *fault);

/* Reads all that is stored, and reports each fault. Fails only if it cannot go on looking. */
int store_check(struct store *store, fault_handler *on_fault, void *context, struct error *err);
