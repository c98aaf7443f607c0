/*
 * UserRunDirSize: the room that one user's dumps may take on a node. A step's start shares what is
 * left of it among the node's CPUs, and lowers ProbeMemory to that share. So steps that start at
 * the same moment stay within it together. A rank always gets enough for its totals.
 */
#pragma once

#include <sys/types.h>

#include "common/config.h"

/* In a dump directory whose ranks got less than ProbeMemory. It holds a struct room_share. */
#define ROOM_SHARE_FILE "share"

enum { LEAST_PROBE_MEMORY = 1 << 20 };

struct room_share {
    uint64_t probe_memory;
    uint64_t was_full; /* the user had no room left at all */
};

/* UserRunDirSize, or its default for the file system that RunDir is on. */
uint64_t user_room_bytes(const struct config *config);

/* For each of that many processes. Walks RunDir, which takes root's rights. Not for threads. */
struct room_share user_room_share(const struct config *config, uid_t uid, uint64_t processes);
