/* The calls that can take nanoseconds, with everything inlined. */
#define WRAPPER_SPEED flatten
#include "probe/mpi/wrapper.h"

#include "probe/calls/p2p.def"
#include "probe/calls/requests.def"
