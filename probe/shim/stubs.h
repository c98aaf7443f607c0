/*
 * Serial builds of MUMPS, LAMMPS and others bring stubs: a few functions with MPI's names that do
 * next to nothing. They are no MPI, and their callers must reach them and not the probe.
 */
#pragma once

#include "probe/shim/objects.h"

/* For an object that defines a function of MPI's. */
bool holds_stubs(const struct object *object);

bool is_stub(const void *function);
