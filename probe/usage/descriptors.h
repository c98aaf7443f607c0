#pragma once

#include "probe/runtime/mapping.h"

/* Updates the TCP connections in a usage dump, and notes whether an RDMA device is open. */
void descriptors_sample(struct mapping *dump);
