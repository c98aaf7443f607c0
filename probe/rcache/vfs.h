/*
 * Reads caches through UCX's in-process file system, which is all that is safe on an untested
 * release. One thread at a time may call these.
 */
#pragma once

#include "common/dump/rcache.h"
#include "probe/rcache/library.h"

/* False if this library has no such file system, or another library's is in use. */
bool vfs_open(const struct library *library);

/*
 * A read must not meet a cache that is half made or half destroyed, so these two go around each
 * such change. Changes may overlap. Once the last has ended, new caches get a record and those that
 * are gone are retired; vfs_resume returns how many that were created could not be found.
 */
void vfs_pause(void);
unsigned vfs_resume(struct rcache_dump *dump, bool created, uint64_t now_ms);

/* Updates the records of the caches that were found, unless paused. */
void vfs_sample(void);

/* For a child whose parent still owns the dump. */
void vfs_forget_all(void);
