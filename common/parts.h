/* The LIST of --monitor=LIST. */
#pragma once

#include "common/error.h"
#include "common/launch.h"

enum { MONITOR_OFF = 0 };

/* Sets parts to a set of enum monitor_part, or to MONITOR_OFF. NULL and "" are the default. */
int parts_parse(const char *list, unsigned *parts, struct error *err);
