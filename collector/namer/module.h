/* Finds the file of one build of a program or library. */
#pragma once

#include <elfutils/libdwfl.h>

#include "common/arena.h"

struct wanted_file {
    const char *build; /* as in struct site_place */
    const char *path;  /* as the rank saw it */
    const char *pid;   /* of that rank, which may have ended; or "0" */
    const char *copy;  /* the only file to try, or "" */
};

/* Returns the module, at the file's own addresses, or NULL if no file is of that build. */
Dwfl_Module *module_open(struct arena *arena, const struct wanted_file *wanted);
