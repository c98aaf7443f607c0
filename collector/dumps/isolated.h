/* Making a bundle in a child, for work that may crash, hang or need to give up privileges. */
#pragma once

#include "common/bundle/bundle.h"

/* Runs in the child. Returns 0, or -1 with the cause in err. */
typedef int isolated_filler(struct bundle *bundle, const void *context, struct error *err);

struct isolated_work {
    isolated_filler *fill;
    const void *context;
    int kept_fd; /* the only descriptor that the child inherits, or -1 */
    int timeout_ms;
};

enum isolated_result {
    ISOLATED_DONE,
    ISOLATED_FAILED, /* a retry would fail too */
    ISOLATED_KILLED,
    ISOLATED_STARVED, /* it ran out of time, memory or processes */
};

/*
 * On ISOLATED_DONE the bundle is replaced by the child's. That one is well formed, but its contents
 * deserve no more trust than the child. On any other result the bundle is unchanged.
 */
enum isolated_result isolated_fill(struct bundle *bundle, const struct isolated_work *work,
                                   struct error *err);
