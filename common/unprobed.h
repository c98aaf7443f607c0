/* How a step comes to say that a rank or an mpirun was started without the probe. */
#pragma once

/* In a dump directory: the name of the first such program. It is empty if RunDir was full. */
#define UNPROBED_FILE "unprobed"

enum { UNPROBED_NAME_BYTES = 128 };
