#pragma once

#include "common/bundle/nettest.h"

/* A valid run whose every field and list is drawn from the seed; any of them may be unknown. */
struct nettest_run *random_nettest_run(struct arena *arena, uint64_t seed);
