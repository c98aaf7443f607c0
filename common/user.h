#pragma once

#include <sys/types.h>

#include "common/arena.h"

/* The user's login name, or NULL if this machine knows none. */
const char *user_name(struct arena *arena, uid_t uid);

struct groups {
    gid_t *ids;
    size_t count;
};

/* Gives up all rights but this user's, for good. Fails with errno. */
int user_become(uid_t uid, gid_t gid, struct groups supplementary);
