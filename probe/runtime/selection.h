/* What the launcher wants recorded of this process. Neither changes errno. */
#pragma once

#include <stdbool.h>

/* A set of enum monitor_part, empty in a process that is not monitored. */
unsigned selected_parts(void);

/* The launcher cannot tell by itself, since a script or an mpirun may start the program. */
bool program_is_excluded(void);
