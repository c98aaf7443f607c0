/* The configuration in force, which a reload replaces while other threads read it. */
#pragma once

#include "common/config.h"

/* Reads the configuration, as config_load does, and checks that a daemon can run on it. */
int settings_load(const char *path, struct error *err);

/* Reads the same file again. After a mistake in it, the settings stay as they were. */
void settings_reload(void);

void settings_get(struct config *config);

/* NULL for MUNGE's default. No reload changes it. */
const char *settings_munge_socket(void);
