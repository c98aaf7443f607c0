#!/bin/bash
# What the probe adds to a call in the patterns of real codes, beside the profilers that Debian packages.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

TURNS=${TURNS:-5}
declare -A library=([openmpi]=libmpi.so.40 [mpich]=libmpich.so.12)

# patterns MPI [OPTION OR TOOL...]: a line for each pattern, with its name, bare ns, added ns and clock reads.
patterns() {
    ${through:-} timeout 600 "mpirun.$1" -n 1 --bind-to core "${@:2}" "$PROGRAMS/pattern_cost.$1" "${library[$1]}" \
        </dev/null | awk 'NF == 4 && $2 + 0 > 0'
}

one_turn() {
    local mpi
    for mpi in openmpi mpich; do
        through='mpiacct run --' patterns "$mpi" >>"probe.$mpi"
    done
    patterns openmpi >>bare
    patterns openmpi --mca pml_monitoring_enable 2 >>ompi
    # A peer that fails is shown with a dash for the patterns that it did not reach.
    patterns openmpi eztrace -t openmpi 2>/dev/null >>traced || true
    rm -rf ./*_trace
}

# of FILE PATTERN COLUMN
of() {
    awk -v pattern="$2" '$1 == pattern' "$1" | median "$3"
}

repeat "$TURNS" one_turn
clock_ns=$(awk '$4 > 0 { print $3 / $4 }' probe.* | median)
row='%-20s %17s %15s %22s %8s\n'
# shellcheck disable=SC2059
printf "$row" "added clock reads" "mpiacct, openmpi" "mpiacct, mpich" "Open MPI's monitoring" EZTrace
awk '!seen[$1]++ { print $1 }' bare | while read -r pattern; do
    # Open MPI's monitoring lies below PMPI, so it shows in the bare time.
    # shellcheck disable=SC2059
    printf "$row" "$pattern" "$(of probe.openmpi "$pattern" 4)" "$(of probe.mpich "$pattern" 4)" \
        "$(calc "($(of ompi "$pattern" 2) - $(of bare "$pattern" 2)) / $clock_ns")" "$(of traced "$pattern" 4 || echo -)"
done | tee table

column=2
for mpi in openmpi mpich; do
    # A cost of nothing means that both sides went the same way, and nothing was measured.
    figures=$(awk -v column=$column '$column < 0.05 { bad = 1; exit }
        { logs += log($column); worst = $column > worst ? $column : worst }
        END { if (bad) exit 1; printf "%.2f %.2f", exp(logs / NR), worst }' table)
    read -r mean worst <<<"$figures"
    echo "mpiacct, $mpi: geometric mean $mean, $(target "$mean" 0.5); worst $worst, $(target "$worst" 0.75)"
    column=$((column + 1))
done
