/* The two modes over MPI. Each is collective over the team, and fills the root's run. */
#pragma once

#include "nettest/mpi/team.h"

void run_isolated(struct team *team);

/* Fails in all ranks or none, before any traffic. Only the root's err is set. */
int run_load(struct team *team, struct error *err);
