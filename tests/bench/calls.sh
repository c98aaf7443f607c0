#!/bin/bash
# What the probe adds to a call, beside other profilers; and to small messages and to LAMMPS.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

TURNS=${TURNS:-7}
LAMMPS_TURNS=${LAMMPS_TURNS:-41}
declare -A library=([openmpi]=libmpi.so.40 [mpich]=libmpich.so.12)

# launch MPI RANKS COMMAND...: with whatever $through holds before it.
launch() {
    ${through:-} timeout 300 "mpirun.$1" -n "$2" --bind-to core "${@:3}" </dev/null
}

monitored() {
    through='mpiacct run --' launch "$@"
}

# The added time in nanoseconds and in reads of the clock, and the bare time in both.
figures() {
    awk '/^bare_ns/ { print $4, $4 / $6, $2, $2 / $6 }'
}

one_turn() {
    local mpi program=$PROGRAMS/call_cost
    for mpi in openmpi mpich; do
        monitored "$mpi" 1 "$program.$mpi" "${library[$mpi]}" | figures >>"probe.$mpi"
    done
    launch openmpi 1 "$program.openmpi" | figures >>bare
    # It lies below PMPI, so it shows in the bare time.
    launch openmpi 1 --mca pml_monitoring_enable 2 "$program.openmpi" | figures >>ompi
    launch openmpi 1 eztrace -t openmpi "$program.openmpi" 2>/dev/null | figures >>traced
    rm -rf ./*_trace
}

repeat "$TURNS" one_turn
echo "a call in bare Open MPI: $(median 3 <bare) ns"
for mpi in openmpi mpich; do
    reads=$(calc "$(median 2 <"probe.$mpi")")
    echo "mpiacct, $mpi: +$(median <"probe.$mpi") ns, $reads clock reads; $(target "$reads" 0.5)"
done
echo "Open MPI's monitoring, which takes no times: +$(calc "$(median 3 <ompi) - $(median 3 <bare)" %.1f) ns," \
    "$(calc "$(median 4 <ompi) - $(median 4 <bare)") clock reads"
echo "EZTrace: +$(median <traced) ns, $(calc "$(median 2 <traced)") clock reads"

for mpi in openmpi mpich; do
    for pattern in ping-pong allreduce; do
        repeat "$TURNS" monitored "$mpi" 2 "$PROGRAMS/small_messages.$mpi" "$pattern" "${library[$mpi]}" >small
        slower=$(calc "100 * ($(median 2 <small) - 1)" %.1f)
        echo "8 B $pattern, $mpi: $(median <small) usec bare, $slower% slower; $(target "$slower" 10 %)"
    done
done

loop_time() {
    "$1" openmpi 2 lmp -in /usr/share/lammps/examples/melt/in.melt -log none | awk '/^Loop time/ { print $4 }'
}

# A second bare run shows how far apart two runs are by chance.
lammps_turn() {
    echo "$(loop_time launch) $(loop_time monitored) $(loop_time launch)"
}

repeat "$LAMMPS_TURNS" lammps_turn | awk '{ print $1, 200 * $2 / ($1 + $3) - 100, 100 * $3 / $1 - 100 }' >lammps
slower=$(calc "$(median 2 <lammps)" %.1f)
echo "LAMMPS melt: $(median <lammps) s bare, $slower% slower ($(calc "$(median 3 <lammps)" %.1f)% between bare runs);" \
    "$(target "$slower" 1 %)"
