/* Drops old detail, old jobs and retired nodes, and gives the space back. Rollups stay. */
#pragma once

#include "store/store.h"

/* Between slices, so that another writer gets its turn. */
enum { RETENTION_PAUSE_MS = 110 };

struct retention {
    uint64_t detail_days, job_days;       /* 0 keeps for ever */
    uint64_t steps_thinned, jobs_deleted; /* so far */
};

/* Works for a fraction of a second, in one transaction. Returns 1 if more is left, 0 or -1. */
int retention_slice(struct store *store, struct retention *retention, struct error *err);

/* Sets the counts to what all slices would do, and changes nothing. */
int retention_preview(struct store *store, struct retention *retention, struct error *err);
