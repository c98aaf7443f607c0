/* Each runs a whole test, prints and records it, and returns the exit status. */
#pragma once

#include "nettest/options.h"

/* isolated and load. */
int run_over_mpi(const struct options *options);

/* A client sends its command line to the server, which follows it. */
int run_pair(const struct options *options, char **argv);
