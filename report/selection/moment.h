/* Times as sacct's -S and -E take them. */
#pragma once

#include <time.h>

#include "common/error.h"

/* Reads local time. What the text leaves out of the date is that of now. */
int moment_parse(const char *text, time_t now, time_t *moment, struct error *err);
