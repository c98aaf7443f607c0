#pragma once

#include "common/bundle/bundle.h"
#include "common/ports.h"

/*
 * Adds how far the devices have moved since start. That is a copy of PORTS_FILE,
 * which the job's user may have written; if it is not valid, nothing is added. solitude is what
 * solitude_of says now.
 */
void ports_add(struct bundle *bundle, const struct port_places *places, struct bytes start,
               uint64_t solitude);
