#!/bin/bash
# The times that mpiacct reports, against a program that times every one of its calls.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

reported() {
    mpiacct ops -j last -nP -o Op,Time | awk -F'|' -v op="$1" '$1 == op { print $2 }'
}

# compare TITLE RANKS BYTES ONE_IN IDLE_NS
compare() {
    local calls seconds mean error verdict='an estimate, without a target'
    read -r calls seconds <<<"$(monitor "$mpi" "$2" timed_calls 2 "${@:3}" </dev/null)"
    mean=$(calc "1e6 * $seconds / $calls")
    error=$(calc "100 * ($(reported MPI_Sendrecv) / $seconds - 1)" %+.1f)
    (($(calc "$mean < 1" %d))) || verdict=$(target "${error#[+-]}" 3 %)
    echo "$mpi, $1: mean $mean usec, error $error%; $verdict"
}

for mpi in openmpi mpich; do
    compare "8 B to itself" 1 8 1 0
    compare "8 KiB to itself, computing between" 1 8192 1 2000
    compare "8 B between two ranks" 2 8 1 0
    compare "1 KiB between two ranks" 2 1024 1 0
    compare "4 KiB between two ranks" 2 4096 1 0
    compare "64 KiB to itself" 1 65536 1 0
    compare "64 KiB between two ranks, computing between" 2 65536 1 20000
    compare "8 B, and 1 MiB in one of 20" 1 1048576 20 0
    compare "8 B, and 32 MiB in one of 2,000" 1 33554432 2000 0
    waited=$(monitor "$mpi" 1 rare_wait 2000000 50 </dev/null)
    with=$(reported MPI_Wait)
    monitor "$mpi" 1 rare_wait 2000000 0 </dev/null >/dev/null
    echo "$mpi, a wait of $(calc "1000 * $waited" %.1f) ms among 2,000,000 fast ones:" \
        "adds $(calc "1000 * ($with - $(reported MPI_Wait))" %.1f) ms"
done
