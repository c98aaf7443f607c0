/* The variables that turn Open MPI's own monitoring components on, for --monitor=ompi. */
#pragma once

#include "common/environment.h"

/* Keeps the site's and the user's choice of components. Reads their files: run it as the user. */
int ompi_monitoring_enable(const struct environment *environment, const char *dump_dir);

/* Turns the monitoring off if it writes to dump_dir, and leaves a user's own alone. */
void ompi_monitoring_disable(const struct environment *environment, const char *dump_dir);
