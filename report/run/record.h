/* Storing what a command under "mpiacct run" left behind, as a job of one step. */
#pragma once

#include <limits.h>

#include "report/call/call.h"

struct local_run {
    struct call *call; /* its operands are the command */
    const char *name;  /* or NULL for the program's */
    unsigned parts;
    char dump_dir[PATH_MAX];
    uint64_t start_ns, end_ns;
    int wait_status;
};

/* Returns a status, as in call.h. */
int run_record(const struct local_run *run);
