/* One step on one node: from its note and its dumps to a bundle. */
#pragma once

#include "collector/dumps/dumps.h"
#include "collector/node/courier.h"
#include "collector/node/job_dir.h"

/* Reads the dump directory called name, with this process's privileges. Initializes the bundle. */
void step_read(struct bundle *bundle, const struct job_dir *job, const char *name,
               const struct step_note *note, enum dumps_moment moment);

/* The same for an open dump directory, but only as far as dumps_glance. */
void step_glance(struct bundle *bundle, const struct step_note *note, int directory);

/* Reads it with its user's privileges, sends the bundle, and then deletes the step's files. */
int step_collect(struct courier *courier, const struct job_dir *job, const char *name,
                 struct error *err);
