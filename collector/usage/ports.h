#pragma once

#include "common/bundle/bundle.h"
#include "common/ports.h"

/* Adds how far the ports moved from start, which the job's user may have written, to end. */
void ports_add(struct bundle *bundle, const struct ports *start, const struct ports *end);
