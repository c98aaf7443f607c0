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
 * Call these two around creating or destroying a cache, so that no read sees it half built. Calls
 * may overlap. After the last vfs_resume, new caches get a record and vanished ones are retired. It
 * returns how many new caches could not be found.
 */
void vfs_pause(void);
unsigned vfs_resume(struct rcache_dump *dump, bool created, uint64_t now_ms);

/* Updates the records of the caches that were found, unless paused. */
void vfs_sample(void);

/* For a child whose parent still owns the dump. */
void vfs_forget_all(void);
