#pragma once

#include <stddef.h>

/*
 * Writes a line NAME=value for each variable that shapes MPI, as far as they fit. Keys and secrets
 * are left out, and so is what a launcher sets anew for each run.
 */
void settings_list(char *const *environment, char *text, size_t size);
