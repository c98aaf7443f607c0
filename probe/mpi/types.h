/*
 * The sizes of datatypes. Another thread may free a type during the call that uses it, so a size is
 * taken when its type is committed, and kept among the handles: "sent" while "is_due" is set.
 */
#pragma once

#include "probe/mpi/library.h"

/* For a type that is certain to be valid. Returns its size. */
uint64_t type_learn(MPI_Datatype type);

/* Before the library frees it, and may give its handle to another thread. */
void type_forget(MPI_Datatype type);
