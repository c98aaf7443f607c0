/* Which of the shim's MPI functions the dynamic linker still finds, once an MPI has been called. */
#pragma once

#include "probe/shim/backend.h"

/* From now on it binds to the shim only what it would have bound to the functions in next. */
void exports_withdraw(const call_table next);
