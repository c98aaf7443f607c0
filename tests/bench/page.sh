#!/bin/bash
# Time and size of the page, and time of placement, for synthetic jobs. The fastest run counts, and
# "mpiacct peers -P", which reads the same bundles once, is timed beside them.
set -euo pipefail
cd "$(dirname "$0")/../.."
BUILD=$(realpath "${BUILD:-build}")

TURNS=5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# fastest ARG...: prints the milliseconds that mpiacct takes, and leaves its output in $work/out.
fastest() {
    local turn start took best=
    for ((turn = 0; turn < TURNS; turn++)); do
        start=${EPOCHREALTIME//[.,]/}
        "$BUILD/tree/bin/mpiacct" "$@" --db "$work/jobs.db" >"$work/out" 2>"$work/err" || { cat "$work/err" >&2 && return 1; }
        took=$(((${EPOCHREALTIME//[.,]/} - start) / 1000))
        [[ -n $best ]] && ((best <= took)) || best=$took
    done
    echo "$best"
}

verdict() {
    if (($1 < $2)); then echo met; else echo missed; fi
}

# measure NODES RANKS_PER_NODE
measure() {
    local peers page bytes placement targets=
    rm -f "$work"/jobs.db*
    "$BUILD/tests/tools/synthesize" "$work/jobs.db" "nodes=$1" "ranks_per_node=$2"
    peers=$(fastest peers -P)
    page=$(fastest html)
    bytes=$(stat -c %s "$work/out")
    placement=$(fastest placement)
    (($1 * $2 != 10000)) || targets="; target 2000 ms: $(verdict "$page" 2000); target 3 MB: $(verdict "$bytes" 3000000)"
    echo "$(($1 * $2)) ranks on $1 nodes: html $page ms ($((100 * page / peers))% of peers), $bytes B$targets"
    echo "$(($1 * $2)) ranks on $1 nodes: placement $placement ms ($((100 * placement / peers))% of peers)"
}

measure 100 100
measure 2500 4
TURNS=1
measure 1000 100
