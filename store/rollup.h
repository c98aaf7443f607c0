/* Keeps the sums behind "mpiacct site", which outlive the jobs that they count. */
#pragma once

#include "store/load.h"

enum { ROLLUP_DAY_SIZE = sizeof "2026-03-14" };

/* The day whose sums a step's bundle goes to. */
void rollup_day(const struct bundle *bundle, char day[ROLLUP_DAY_SIZE]);

/* Adds a new step bundle's calls and libraries. Needs SECTION_RANKS. */
int load_rollup(const struct load *load, struct error *err);

/* Notes that a job has changed. start and end are those of a step that was added to, or UNKNOWN. */
int touch_job(struct store *store, int64_t job, uint64_t start, uint64_t end, struct error *err);

/* Brings the usage of every job that changed up to date. Call just before a commit of loads. */
int rollup_update(struct store *store, struct error *err);

/* Leaves a job in the sums for good. Call just before deleting it. */
int rollup_retire(struct store *store, int64_t job, struct error *err);
