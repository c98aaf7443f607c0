#!/bin/bash
# How much slower real applications run when monitored, with call sites and all else on.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

TURNS=${TURNS:-21}

# Both report the seconds between their start and end under MPI, which leaves the launcher out.
lammps() {
    "$@" lmp -in in.melt -log none | awk '/^Loop time/ { print $4 }'
}

espresso() {
    "$@" pw.x -in silicon.in | awk '/^ *PWSCF .*WALL/ { print $(NF - 1) + 0 }'
}

# A second bare run shows how far apart two runs are by chance.
one_turn() {
    local launch=(timeout 300 mpirun.openmpi -n 2 --bind-to core)
    echo "$("$1" "${launch[@]}") $("$1" mpiacct run -- "${launch[@]}") $("$1" "${launch[@]}")"
}

# compare LABEL FUNCTION
compare() {
    local slower
    repeat "$TURNS" one_turn "$2" </dev/null |
        awk '{ print $1, 200 * $2 / ($1 + $3) - 100, 100 * $3 / $1 - 100 }' >turns
    slower=$(calc "$(median 2 <turns)" %.1f)
    echo "$1: $(median <turns) s bare, $slower% slower ($(calc "$(median 3 <turns)" %.1f)% between bare runs)," \
        "$(mpiacct callsites -n -P | wc -l) call sites; $(target "$slower" 1 %)"
}

sed 's/^run.*/run 1000/' /usr/share/lammps/examples/melt/in.melt >in.melt
# Long enough for the hundredths of a second that pw.x prints.
sed 's/ecutwfc = 10/ecutwfc = 50/; s/^2 2 2/6 6 6/' "$ROOT/tests/data/apps/silicon.in" >silicon.in
compare "LAMMPS melt" lammps
compare "Quantum ESPRESSO, silicon" espresso
