/* The file in which mpiacct-nettest leaves one run in the step's dump directory. */
#pragma once

#include "common/bundle/bundle.h"

#define NETTEST_FILE_SUFFIX ".nettest"

enum { NETTEST_FILE_VERSION = 2, NETTEST_FILE_MAX_BYTES = 12 << 20 };

/* The file's contents live in the arena. Fails on anything that nettest_file_decode would refuse.
 */
int nettest_file_encode(struct arena *arena, struct nettest_run *run, struct bytes *file,
                        struct error *err);

/* Validates all that it reads. The run's lists and texts live in the arena. */
int nettest_file_decode(struct arena *arena, struct bytes file, struct nettest_run *run,
                        struct error *err);
