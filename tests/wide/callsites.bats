#!/usr/bin/env bats
# Debian strips its pw.x of all names, so this takes conda-forge's.

load ../e2e/lib/common
load ../e2e/lib/probe
load ../e2e/lib/gdb

@test "Quantum ESPRESSO's callers, through the Fortran binding, are those that gdb sees" {
    prefix=$("$ROOT/tests/rig/conda.sh" qe=7.5) || skip "conda-forge's Quantum ESPRESSO cannot be installed"
    agrees_with_gdb "$prefix/bin/mpirun" MPI_Allreduce "$prefix/bin/pw.x" -in "$ROOT/tests/data/apps/silicon.in"
    assert_contains "$(last callsites Callers --depth=8)" electrons_
}
