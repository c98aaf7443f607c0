/* Nodes meet in pairs, round after round, so that a slow one can be told from its partners. */
#pragma once

#include "nettest/mpi/team.h"

/* Collective over the team. Takes one share of the time, and fills the run's nodes and pairs. */
void survey(struct team *team);
