/* What other programs' configuration files say about the directories that a job sees. */
#pragma once

#include <stdbool.h>

#include "common/arena.h"

/* Whether an apptainer.conf shows path, or a directory above it, at the same place inside. */
bool apptainer_conf_binds(struct arena *arena, const char *text, const char *path);

/* The same for a file of enroot's mounts.d. Sets *may_fail if that entry says nofail. */
bool enroot_fstab_binds(struct arena *arena, const char *text, const char *path, bool *may_fail);

/* Whether a job_container.conf or namespace.yaml, perhaps empty, gives each job its own path. */
bool namespace_conf_hides(struct arena *arena, const char *text, const char *path);
