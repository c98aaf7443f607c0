#!/bin/bash
# What monitoring adds to a process without MPI, to a rank's memory, and to a step on a real Slurm.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"
# shellcheck source=../e2e/lib/cluster.bash
source "$ROOT/tests/e2e/lib/cluster.bash"

TURNS=${TURNS:-31}

# start_time LD_PRELOAD: env costs the same in both.
start_time() {
    hyperfine --shell=none --warmup 20 --runs 100 --export-json start.json --style none \
        "env LD_PRELOAD=$1 MPIACCT_DUMP_DIR=$work true" 2>/dev/null
    jq '.results[0].median * 1000' start.json
}

start_turn() {
    echo "$(start_time '') $(start_time "$TREE/lib/mpiacct/libmpiacct.so")"
}

# Adds the difference of two columns as a third.
difference() {
    awk '{ print $1, $2, $2 - $1 }'
}

repeat 9 start_turn | difference >start
added=$(calc "$(median 3 <start)")
echo "a process without MPI: $(calc "$(median <start)") ms, +$added ms; $(target "$added" 0.5 ' ms')"

# rank_memory [PREFIX...]
rank_memory() {
    rm -f memory
    "$@" mpirun.openmpi -n 2 /usr/bin/time -f %M -a -o memory \
        lmp -in /usr/share/lammps/examples/melt/in.melt -log none -screen none </dev/null
    median <memory
}

memory_turn() {
    echo "$(rank_memory) $(rank_memory mpiacct run --)"
}

repeat 7 memory_turn | difference >resident
echo "a rank of LAMMPS: $(median <resident) KiB resident at its peak, +$(median 3 <resident) KiB"

clean_up() { cluster_stop; }
export OMPI_MCA_mpi_yield_when_idle=1
unset OMPI_MCA_btl OMPI_MCA_oob_tcp_if_include UCX_TLS
cluster_start
job=$(allocate --ntasks=4)

step_turn() {
    local step=(--jobid="$job" --mpi=pmix --ntasks=4 "$(program ring-c.openmpi)")
    echo "$(milliseconds login srun "${step[@]}") $(milliseconds login srun --monitor "${step[@]}")"
}

# steps TITLE
steps() {
    repeat "$TURNS" step_turn | difference >"$work/steps"
    added=$(median 3 <"$work/steps")
    echo "a four-rank step on $CLUSTER_NODES node(s), $1: $(median <"$work/steps") ms, +$added ms;" \
        "$(target "$added" 50 ' ms')"
}

steps "into the file"
assert_equal "$(login mpiacct -j "$job" -nP -o Coverage | grep -c '^4/4$')" "$TURNS"
if ((EUID == 0)); then
    use_server "Database=$CLUSTER/site/served.db"
    server_start
    steps "through mpiacctd"
fi
