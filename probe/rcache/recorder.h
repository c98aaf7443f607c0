/* The process's dump, the lock over everything in it but the counters, and the sampling thread. */
#pragma once

#include "common/dump/rcache.h"
#include "probe/rcache/library.h"

bool recorder_wanted(void);

/* The dump once it has room for caches, or NULL. Takes no lock. */
const struct rcache_dump *recorder_peek(void);

/* Creates the dump if there is none yet, and returns it locked. If it is NULL, nothing is locked.
 */
struct rcache_dump *recorder_lock(struct ucx_version version);
void recorder_unlock(void);

/* The rest need the lock. */

/* Makes room for caches. */
bool recorder_reserve(void);

/* Milliseconds since the epoch, on a clock that never steps. */
uint64_t recorder_now(void);

/* Samples every live cache now. */
void recorder_sample(void);

/* Starts a thread that samples at each interval, for as long as a cache exists. */
void recorder_keep_sampling(void);
