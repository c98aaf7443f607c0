/* Writes each ended job's summary into its AdminComment, through sacctmgr. */
#pragma once

#include "store/store.h"

/*
 * Writes one comment, if one is due, and returns 1; else 0, or -1. What fails is tried again later.
 * Jobs that end while it is not enabled get none.
 */
int comments_write_next(struct store *store, bool enabled, struct error *err);
