/* How a step whose container kept the probe out comes to say so. */
#pragma once

#include <sys/types.h>

/* In a dump directory: the reason, from before a container starts until the probe is seen in it. */
#define CONTAINER_FILE "container"
/* The first such note that outlasted its runtime, which no later container can take back. */
#define CONTAINER_KEPT_SUFFIX ".kept"

/* A runtime's note ends with its process id. The text is empty if there was no room for it. */
enum { CONTAINER_NOTE_BYTES = 512, CONTAINER_PID_OFFSET = CONTAINER_NOTE_BYTES - sizeof(pid_t) };

/* Set where another plugin puts the task into a container, and so whatever loads the probe is in.
 */
#define ENV_IN_CONTAINER "MPIACCT_IN_CONTAINER"

#define NOT_IN_CONTAINER "the probe did not get into the container: "
#define CONTAINER_NEEDS(file)                                                                      \
    "it needs mpiacct's entries in " file ", which \"mpiacct doctor\" checks, a dynamically "      \
    "linked program, and an image that leaves LD_PRELOAD alone"
