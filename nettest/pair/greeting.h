/* The first message each way: the release, who speaks, and from a client what to run. */
#pragma once

#include "common/bundle/bundle.h"
#include "nettest/options.h"

enum { GREETING_MAX_BYTES = 8192 };

struct greeting {
    const char *node;
    const char *leaf; /* its switch, or NULL */
    struct options options;
};

/* argv ends with NULL, and leaf may be NULL. The message lives in the arena. */
struct bytes greeting_write(struct arena *arena, const char *node, const char *leaf,
                            char *const *argv);

/* Validates all that it reads, the options just as on a command line. */
int greeting_read(struct arena *arena, struct bytes message, struct greeting *greeting,
                  struct error *err);
