/* Which side this process is, and where the two meet. */
#pragma once

#include <sys/socket.h>

#include "common/arena.h"
#include "nettest/options.h"

struct meeting_place {
    bool serves;
    bool launched; /* both sides by one launcher */
    struct sockaddr_storage address;
    socklen_t address_size;
    const char *name; /* "n1:13579" */
};

int meeting_place_find(struct arena *arena, const struct options *options,
                       struct meeting_place *place, struct error *err);
