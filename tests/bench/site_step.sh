#!/bin/bash
# One step of NODES x 64 ranks with every kind of data, sent by all of its nodes at once; and what a
# small job takes on disk.
set -euo pipefail
# shellcheck source=site.bash
source "$(dirname "$0")/site.bash"

small_jobs() {
    local steps=500 empty whole bare
    fresh_site
    daemon_start
    empty=$(database_bytes)
    "$TOOLS/nodes" burst nodes=2 ranks_per_node=64 evidence=1 "jobs=$steps" "start=$YEAR_START" >/dev/null
    whole=$(calc "($(database_bytes) - $empty) / $steps / 1024" %.1f)
    daemon_stop
    mpiacct admin prune --db "$SITE_DB" --detail-days 1 >/dev/null
    bare=$(calc "($(database_bytes) - $empty) / $steps / 1024" %.1f)
    echo "a job of one 128-rank step: $whole KiB; $(target "$whole" 64 ' KiB')"
    echo "  without its detail: $bare KiB; $(target "$bare" 4 ' KiB')"
}

wide_step() {
    local nodes=$1 seconds empty
    fresh_site
    daemon_start
    empty=$(database_bytes)
    seconds=$("$TOOLS/nodes" burst "nodes=$nodes" ranks_per_node=64 evidence=1 job=1 2>nodes.log)
    assert_equal "$(mpiacct -a -X -j 1 -nP -o Coverage)" "$((nodes * 64))/$((nodes * 64))"
    echo "a step of $nodes nodes x 64 ranks: stored in $seconds s; $(target "$seconds" 60 ' s')"
    report 1000 show -j 1
    report 1000 comms -j 1
    report 5000 peers -j 1 --by node
    peak_memory
    compare_with_format_1 "$nodes" $(($(database_bytes) - empty))
}

# compare_with_format_1 NODES BYTES
compare_with_format_1() {
    local old ratio
    need_first_release
    "$OLD/tests/tools/synthesize" one.db nodes=1 ranks_per_node=64 job=1
    "$OLD/tests/tools/synthesize" all.db "nodes=$1" ranks_per_node=64 job=1
    old=$(($(database_bytes all.db) - $(database_bytes one.db)))
    ratio=$(calc "$2 / $old")
    echo "  it takes $(($2 >> 10)) KiB, $ratio times format 1's $((old >> 10)) KiB; $(target "$ratio" 2)"
}

small_jobs
wide_step "${NODES:-10000}"
