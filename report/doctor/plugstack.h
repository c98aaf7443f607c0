/* Finds the lines that name the plugin in Slurm's plugstack.conf and the files that it includes. */
#pragma once

#include <stdbool.h>

#include "common/arena.h"

#define PLUGIN_NAME "spank_mpiacct.so"

enum { PLUGSTACK_MAX_DEPTH = 8, PLUGSTACK_MAX_FILES = 256 };

struct plugin_line {
    const char *place, *plugin;
    const char *conf; /* NULL for the installed file */
    bool required;
};

struct plugstack {
    LIST(struct plugin_line) lines;
    unsigned files;
    bool endless; /* a limit was passed, and the rest is unread */
};

struct plugstack plugstack_read(struct arena *arena, const char *path);

/* Slurm takes a relative name to be beside the file that has it. */
const char *plugstack_path(struct arena *arena, const char *file, const char *name);
