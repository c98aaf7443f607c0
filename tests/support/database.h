/* For unit tests that look into a store. Each fails the test on an error. */
#pragma once

#include "store/store.h"

struct store *open_empty_store(void);

/* The rows that sql gives, as "a|b;c|d". The text lasts until the next call. */
const char *rows_of(struct store *store, const char *sql);

struct bytes must_encode(struct bundle *bundle);

/* Encodes, loads and frees the bundle. */
void must_load(struct store *store, struct bundle *bundle);
