/* The remaining calls, of which there are too many to inline everything into each. */
#define WRAPPER_SPEED used
#include "probe/mpi/wrapper.h"

#include "probe/calls/collectives.def"
#include "probe/calls/comms.def"
#include "probe/calls/io.def"
#include "probe/calls/lifecycle.def"
#include "probe/calls/rma.def"
