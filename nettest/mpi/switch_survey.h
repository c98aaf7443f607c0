/* The survey of pairs once more, with switches in the place of nodes. */
#pragma once

#include "nettest/mpi/team.h"

/* Collective over the team. Adds the nodes' switches to the record, and sets team->tiers. */
void switches_gather(struct team *team);

/* Collective over the team. Takes one share of the time if there are any tiers. */
void survey_switches(struct team *team);
