/* A task about to start: its process is the user's by now, and inside any container. */
#pragma once

#include "plugin/job.h"

/* Preloads the probe. With leaves_word, also writes down why the step might leave no dump. */
int task_monitor(const struct environment *environment, const struct config *config,
                 const struct job *job, const char *dump_dir, bool leaves_word, struct error *err);
