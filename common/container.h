/* How a step whose container kept the probe out comes to say so. */
#pragma once

/* In a dump directory: the reason, from before a container starts until the probe is seen in it. */
#define CONTAINER_FILE "container"

enum { CONTAINER_NOTE_BYTES = 512 };

/* Set where another plugin puts the task into a container, and so whatever loads the probe is in.
 */
#define ENV_IN_CONTAINER "MPIACCT_IN_CONTAINER"

#define NOT_IN_CONTAINER "the probe did not get into the container: "
#define CONTAINER_NEEDS(file)                                                                      \
    "it needs mpiacct's entries in " file ", which \"mpiacct doctor\" checks, a dynamically "      \
    "linked program, and an image that leaves LD_PRELOAD alone"
