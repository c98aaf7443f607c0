/* What the site's database needs of its place on disk. */
#pragma once

#include "common/config.h"

/* Refuses a path, which need not exist yet, on a file system that several hosts can share. */
int database_check_local(const char *path, struct error *err);

/* Checks that, makes or migrates the file, and closes it to other users if PrivateData is set. */
int database_prepare(const struct config *config, struct error *err);

/* The size of the file and its write-ahead log. */
uint64_t database_bytes(const char *path);
