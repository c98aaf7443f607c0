/* Child processes that must be done by a deadline (see clock.h). Safe in threaded programs. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/error.h"

struct child {
    const char *const *argv;        /* argv[0] is looked up in PATH unless it holds a slash */
    const char *const *environment; /* NULL for the caller's */
    int output, errors;             /* become its stdout and stderr; -1 is /dev/null */
};

/* Returns the pid or -1. The child's stdin is /dev/null. */
pid_t child_start(const struct child *child, struct error *err);

enum { CHILD_TIMED_OUT = -1, CHILD_LOST = -2 };

/*
 * Returns the wait status; CHILD_TIMED_OUT after killing the child at the deadline; or CHILD_LOST
 * if something else in this process has reaped it.
 */
int child_wait(pid_t pid, int64_t deadline);
