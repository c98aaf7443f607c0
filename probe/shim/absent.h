/*
 * The shim exports every MPI function, also where the process has no MPI or an older one. Programs
 * ask whether a function exists through a weak reference (mpi4py does, for MPI_Send_c and the like)
 * or through dlsym. These give them the answer that they would get without the shim.
 */
#pragma once

#include "probe/shim/backend.h"

/* From now on the dynamic linker passes over each entry whose slot is empty in next. */
void absent_hide_exports(const call_table next);

/* Sets to NULL the weak references, in what is loaded, that only the shim has satisfied. */
void absent_clear_references(void);
