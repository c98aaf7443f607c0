/* Apart from child.h because the plugin, which uses that, has no arenas. */
#pragma once

#include "common/arena.h"

/* What a command prints on stdout and stderr in a few seconds, or NULL if it is not installed. */
const char *child_output(struct arena *arena, const char *const *argv);
