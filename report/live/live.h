/* --live: a running job's dumps as they are now, fetched through an overlapping step. */
#pragma once

#include "store/store.h"

/*
 * Returns a ":memory:" store that holds the job's facts and its running monitored steps, or NULL.
 * job is one id as the user typed it: 100, 100.0, 100_3 or 100+1. The store holds every component
 * of a heterogeneous job and every running task of an array that the id names, and the usual
 * selection picks among them. The job, its dumps and its final record stay as they are.
 */
struct store *live_snapshot(const char *job, struct error *err);
