/* A run as people read it, in 80 columns. */
#pragma once

#include <stdio.h>

#include "common/bundle/nettest.h"

/* Verbose adds every node and the congestors' own figures. */
void summary_print(FILE *out, const struct nettest_run *run, bool verbose);
