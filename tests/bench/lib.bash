# What the benchmarks share: a scratch folder $work with a database of its own, and statistics.
# shellcheck source=../e2e/lib/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib/common.bash"

work=$(mktemp -d)
trap 'cd /; clean_up; rm -rf "$work"' EXIT
clean_up() { :; }
cd "$work" || exit
BATS_TEST_TMPDIR=$work use_own_database
# Ranks spin on a core each, as they do on a cluster.
unset OMPI_MCA_mpi_yield_when_idle OMPI_MCA_rmaps_base_oversubscribe OMPI_MCA_hwloc_base_binding_policy

skip() {
    echo "skipped: $1"
    exit
}

# calc EXPRESSION [FORMAT]
calc() {
    awk "BEGIN { printf \"${2:-%.2f}\", ($1) }"
}

# target VALUE MOST [UNIT]
target() {
    echo "target $2${3:-}: $(calc "$1 <= $2 ? \"met\" : \"missed\"" %s)"
}

# median [COLUMN]: of the lines on standard input.
# shellcheck disable=SC2120
median() {
    awk -v column="${1:-1}" '{ print $column }' | sort -g |
        awk '{ value[NR] = $1 } END { if (!NR) exit 1; print value[int((NR + 1) / 2)] }'
}

# milliseconds COMMAND...: leaves its output in $work/out.
milliseconds() {
    local start=${EPOCHREALTIME//[.,]/} took
    "$@" >"$work/out" 2>"$work/err" || { cat "$work/err" >&2 && return 1; }
    took=$((${EPOCHREALTIME//[.,]/} - start))
    printf '%d.%d\n' $((took / 1000)) $((took % 1000 / 100))
}

# repeat TURNS COMMAND...
repeat() {
    local turn
    for ((turn = 0; turn < $1; turn++)); do "${@:2}" || return; done
}
