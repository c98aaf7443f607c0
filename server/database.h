/* Checks and prepares the site's database file. */
#pragma once

#include "common/config.h"

/* Makes or migrates the file, if its disk is local, and closes it to others under PrivateData. */
int database_prepare(const struct config *config, struct error *err);

/* The size of the file and its write-ahead log. */
uint64_t database_bytes(const char *path);
