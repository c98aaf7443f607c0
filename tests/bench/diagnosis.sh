#!/bin/bash
# Runs with one planted cause, two or none, against what "mpiacct show" finds. It needs two idle
# cores, so more than two ranks sleep in place of computing unless they are meant to be crowded.
# ONLY=REGEX picks runs by their line, and KEEP=FOLDER keeps the databases.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"
# shellcheck source=../e2e/lib/cluster.bash
source "$ROOT/tests/e2e/lib/cluster.bash"

(($(OMP_NUM_THREADS='' nproc) >= 2)) || skip "it needs two cores"
core=$(taskset -pc $$ | sed 's/.*: //; s/[,-].*//')
runs=0 planted_runs=0 right=0 absent=0 healthy_runs=0 alarms=0 failed=0

# try PLANTED LABEL COMMAND...: PLANTED is none, or kinds joined by +. Kinds in $inherent are in
# the application whatever is planted, and "unexplained" names no cause.
try() {
    local planted=$1 label=$2 found kind verdict=right
    [[ "$planted $label" =~ ${ONLY:-.} ]] || return 0
    "${@:3}" </dev/null >"$work/out" 2>&1 || {
        echo "failed: $label" >&2 && tail "$work/out" >&2
        failed=1
        return
    }
    found=$(mpiacct show -nP -o Kind | xargs)
    runs=$((runs + 1))
    if [[ $planted == none ]]; then
        healthy_runs=$((healthy_runs + 1))
        [[ -z $found ]] || alarms=$((alarms + 1)) verdict=ALARM
    else
        planted_runs=$((planted_runs + 1))
        if [[ +$planted+ == *+${found%% *}+* ]]; then right=$((right + 1)); else verdict=MISSED; fi
    fi
    for kind in $found; do
        [[ +$planted+${inherent:-}+unexplained+ == *+$kind+* ]] && continue
        absent=$((absent + 1)) verdict=ABSENT
        break
    done
    printf '%-4s %-6s %-44s %-29s %s\n' "$(mpiacct -XnP -j last -o JobID)" "$verdict" "$label" \
        "$planted" "${found:-none}"
}

monitored() { timeout 60 mpiacct run -- "$@"; }
openmpi() { monitored mpirun.openmpi -n 2 --bind-to core "$@"; }
mpich() { monitored mpirun.mpich -n 2 -bind-to core "$@"; }
over_tcp() { OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo "$@"; }
mpich_over_tcp() { UCX_TLS=tcp,self UCX_NET_DEVICES=lo MPIR_CVAR_NOLOCAL=1 mpich "$@"; }
yielding() { OMPI_MCA_mpi_yield_when_idle=1 "$@"; }
crowd() { yielding monitored mpirun.openmpi --oversubscribe --bind-to none -n "$@"; }
one_core() { monitored taskset -c "$core" mpirun.openmpi --oversubscribe --bind-to none -n "$@"; }
mpich_on_one_core() { monitored taskset -c "$core" mpirun.mpich -n "$@"; }

# lammps_input NAME CELLS STEPS [SED]: the melt example, of that size, with a further edit.
lammps_input() {
    sed -E "s/^(region.*block).*/\1 0 $2 0 $2 0 $2/; s/^run.*/run $3/; ${4:-}" \
        /usr/share/lammps/examples/melt/in.melt >"$work/$1"
}

lammps_input even 10 600
# Over TCP, the smaller box is below 80% of useful work, and so is not healthy.
lammps_input large 20 100
lammps_input small 4 8000
lammps_input lopsided 12 400 's/^create_box.*/region part block 0 8 0 12 0 12\n&/
    s/^create_atoms.*/& \nfix walls all wall\/reflect xlo EDGE xhi EDGE/
    s/create_atoms[^\n]*/create_atoms 1 region part/; s/^units.*/&\nprocessors 2 1 1\nboundary f p p/
    s/^(velocity.*create) 3.0/\1 0.1/'
lammps_input serial 10 300 's/^run.*/&\nshell sleep 1\n&/'
sed 's/ecutwfc = 10/ecutwfc = 40/; s/^2 2 2/4 4 4/' "$ROOT/tests/data/apps/silicon.in" >silicon.in
sed -E 's/^[0-9]+( +Ns)$/400\1/; s/^[0-9]+( +Ps)$/1\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
lammps=(lmp -log none -screen none -in)
espresso=(pw.x -in "$work/silicon.in")
planted=$PROGRAMS/planted.openmpi planted_mpich=$PROGRAMS/planted.mpich

echo "load at the start: $(cut -d' ' -f1 /proc/loadavg); beside other work, cpu-contention is in every run"
printf '%-4s %-6s %-44s %-29s %s\n' Job '' Run Planted Found
try none "2 ranks" openmpi "$planted"
try none "2 ranks, MPICH, 64 KiB halos" mpich "$planted_mpich" bytes=65536
try none "2 ranks, one with 10% more work" openmpi "$planted" heavy=1 percent=110
try none "6 ranks that sleep, on 2 cores" crowd 6 "$planted" sleep=1 work=50000 steps=20
try none "a task farm of 4" crowd 4 "$planted" sleep=1 farm=1 work=50000 steps=20 bytes=300000
try none "TCP on one node, hardly used" over_tcp openmpi "$planted"
try none "LAMMPS" openmpi "${lammps[@]}" even
try none "Quantum ESPRESSO, 2 pools" openmpi "${espresso[@]}" -nk 2

try imbalance "1 of 2 ranks has twice the work" openmpi "$planted" heavy=1 steps=50
try imbalance "1 of 2 has 1.5 times, MPICH" mpich "$planted_mpich" heavy=2 percent=150 steps=70
try imbalance "2 of 4 have twice, in 5 long steps" crowd 4 "$planted" sleep=1 heavy=5 work=100000 steps=5
try imbalance "4 of 8 have three times" crowd 8 "$planted" sleep=1 heavy=15 percent=300 steps=30
try imbalance "the heavy rank changes" openmpi "$planted" heavy=1 percent=300 turn=10 steps=40
try imbalance "LAMMPS, a third of the box empty" openmpi "${lammps[@]}" lopsided
try straggler "1 of 4 has twice the work" crowd 4 "$planted" sleep=1 heavy=4 steps=50

try serial-phase "at the start" openmpi "$planted" serial=500000 steps=50
try serial-phase "in the middle, a third, MPICH" mpich "$planted_mpich" serial=400000 at=40 steps=80
try serial-phase "at the end, 4 ranks" crowd 4 "$planted" sleep=1 serial=600000 at=50 steps=50
try serial-phase "mishaps serial-tail" openmpi "$PROGRAMS/mishaps.openmpi" serial-tail
try serial-phase "LAMMPS, rank 0 runs a command" openmpi "${lammps[@]}" serial

try cpu-contention "2 ranks on one core" one_core 2 "$planted" steps=50
try cpu-contention "the same, yielding, short steps" yielding one_core 2 "$planted" work=500 steps=1000
try cpu-contention "the same, MPICH, short steps" mpich_on_one_core 2 "$planted_mpich" work=500 steps=100
try cpu-contention "3 ranks on one core, yielding" yielding one_core 3 "$planted" steps=40
try cpu-contention "3 threads on each rank's core" openmpi "$planted" threads=3 steps=40
try cpu-contention "LAMMPS on one core, yielding" yielding one_core 2 "${lammps[@]}" even
try cpu-contention "Quantum ESPRESSO on one core, yielding" yielding one_core 2 "${espresso[@]}" -nk 2
inherent=serial-phase+imbalance try cpu-contention "hpcc on one core, yielding" yielding one_core 2 hpcc

try slow-transport "TCP on one node, 4 KiB halos" over_tcp openmpi "$planted" work=20 steps=20000
try slow-transport "TCP on one node, 4 MiB halos" over_tcp openmpi "$planted" work=2000 bytes=4000000 steps=250
try slow-transport "TCP on one node, MPICH" mpich_over_tcp "$planted_mpich" work=50 steps=10000
try slow-transport "LAMMPS, small, TCP on one node" over_tcp openmpi "${lammps[@]}" small

try io-bound "both write and sync" openmpi "$planted" work=0 write=8000000 steps=60
try io-bound "both write small pieces, MPICH" mpich "$planted_mpich" work=100 write=4096 steps=500
try io-bound "one of 2 writes" openmpi "$planted" work=1000 write=8000000 writers=1 steps=100

try imbalance+serial-phase "both" openmpi "$planted" heavy=1 percent=300 serial=600000 work=3000
try imbalance+cpu-contention "both" one_core 2 "$planted" heavy=1 percent=300 steps=25
try imbalance+slow-transport "both" over_tcp openmpi "$planted" heavy=1 percent=300 work=1000 bytes=2000000 steps=250
try imbalance+io-bound "both" openmpi "$planted" heavy=1 percent=400 work=4000 write=8000000 steps=40
[[ -z ${KEEP:-} ]] || mpiacct admin backup "$KEEP/one-node.db"

# shape [RATE]: throttles what each node receives, or with no RATE, no longer.
shape() {
    local link
    for link in vn1 vn2; do
        login tc qdisc replace dev "$link" root tbf rate "${1:-100gbit}" burst 64k latency 20ms
        (($#)) || login tc qdisc del dev "$link" root
    done
}

# nodes RANKS COMMAND...
nodes() { login srun --monitor --mpi=pmix -N2 --ntasks-per-node=$(($1 / 2)) "${@:2}"; }

if ((EUID == 0)); then
    clean_up() { cluster_stop; }
    unset OMPI_MCA_btl OMPI_MCA_oob_tcp_if_include UCX_TLS
    cluster_start 2
    try none "2 nodes, 64 KiB halos" nodes 2 "$planted" bytes=65536
    try none "2 nodes, LAMMPS" nodes 2 "${lammps[@]}" "$work/large"
    try imbalance "2 nodes, twice the work on one" nodes 2 "$planted" heavy=2 bytes=65536 steps=50
    try imbalance "the same, 2 ranks on each" yielding nodes 4 "$planted" sleep=1 heavy=12 steps=50
    try imbalance "2 nodes, the heavy rank changes" nodes 2 "$planted" heavy=1 percent=400 turn=1 work=30000 steps=10 bytes=262144
    try imbalance "the same, every 5 ms" nodes 2 "$planted" heavy=1 percent=1000 turn=1 work=500 steps=200 bytes=65536
    try cpu-contention "2 nodes that share one core" nodes 2 taskset -c "$core" "$planted" work=1000 bytes=65536 steps=70
    shape 200mbit
    try none "200 Mbit/s, hardly used" nodes 2 "$planted" bytes=512
    try network-bound "200 Mbit/s, 90% in MPI" nodes 2 "$planted" work=4000 bytes=1000000 steps=30
    try network-bound "200 Mbit/s, 30% in MPI" nodes 2 "$planted" work=40000 bytes=500000 steps=20
    try network-bound "200 Mbit/s, 4 ranks on 2 cores" yielding nodes 4 "$planted" work=1000 bytes=500000 steps=60
    try network-bound "200 Mbit/s, LAMMPS" nodes 2 "${lammps[@]}" "$work/even"
    try network-bound+imbalance "both" nodes 2 "$planted" heavy=1 percent=400 bytes=600000 steps=20
    shape 1gbit
    try network-bound "1 Gbit/s, 50% in MPI" nodes 2 "$planted" work=16000 bytes=2000000 steps=35
    try network-bound "1 Gbit/s, Quantum ESPRESSO" nodes 2 "${espresso[@]}"
    shape 20mbit
    try network-bound "20 Mbit/s, 8 KiB halos" nodes 2 "$planted" work=1000 bytes=8192 steps=350
    [[ -z ${KEEP:-} ]] || mpiacct admin backup "$KEEP/two-nodes.db"
else
    echo "skipped: the runs on two nodes need root"
fi

missed=$(calc "100 - 100 * $right / ($planted_runs ? $planted_runs : 1)" %.0f)
echo "$runs runs. The first finding was a planted cause in $right of $planted_runs, and so missed in $missed%; $(target "$missed" 10 %)"
echo "runs that named an absent cause: $absent; $(target "$absent" 0)"
echo "healthy runs with a finding: $alarms of $healthy_runs; $(target "$alarms" 0)"
exit "$failed"
