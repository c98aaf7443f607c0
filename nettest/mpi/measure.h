/* Runs a test on ring after ring, within its share of the time. */
#pragma once

#include "nettest/mpi/patterns.h"
#include "nettest/stats/sections.h"

/* Why a test cannot run on so many nodes in the time left, or NULL. Collective over the team. */
const char *measure_obstacle(const struct team *team, enum test_id test, uint32_t nodes);

/* Collective over the group. Fills sections with this rank's times: at least one iteration's. */
void measure(const struct team *team, const struct group *group, enum test_id test, int64_t budget,
             struct sections *sections);
