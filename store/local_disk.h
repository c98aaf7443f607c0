/* SQLite's locks hold only on a disk of this host's own. */
#pragma once

#include "common/error.h"

/* Refuses a path, which need not exist yet, on a file system that several hosts can share. */
int database_check_local(const char *path, struct error *err);
