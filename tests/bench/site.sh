#!/bin/bash
# A large site, and one a tenth of its size: synthetic bundles go through the nodes' courier, MUNGE
# and mpiacctd, and reports come back through it. It takes half an hour, unless:
#   SIZES=10      only the tenth
#   PARTS=step    only some of "size step year"
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"
# shellcheck source=../e2e/lib/daemon.bash
source "$ROOT/tests/e2e/lib/daemon.bash"

YEAR_START=1735689600 # 2025

clean_up() {
    daemon_stop
    site_stop
}

fresh_site() {
    clean_up
    site_start
    site_configure "ServiceUser=$(id -un)" PrivateData=no
    daemon_start
}

# report TARGET_MS ARG...
report() {
    local took
    took=$(repeat 5 milliseconds mpiacct "${@:2}" | median 1)
    [[ -s $work/out ]]
    echo "  mpiacct ${*:2}: $took ms; $(target "$took" "$1" ' ms')"
}

peak_memory() {
    local mebibytes
    mebibytes=$(awk '/^VmHWM/ { print int($2 / 1024) }' "/proc/$DAEMON/status")
    echo "  the daemon's peak: $mebibytes MiB; $(target "$mebibytes" 512 ' MiB')"
}

one_step() {
    local nodes=$1 seconds
    fresh_site
    seconds=$("$TOOLS/nodes" burst "nodes=$nodes" ranks_per_node=64 job=1 2>nodes.log)
    assert_equal "$(mpiacct -a -X -j 1 -nP -o Coverage)" "$((nodes * 64))/$((nodes * 64))"
    echo "a step of $nodes nodes x 64 ranks: stored in $seconds s; $(target "$seconds" 60 ' s')"
    report 1000 show -j 1
    report 1000 comms -j 1
    report 5000 peers -j 1 --by node
    peak_memory
}

year_reports() {
    report 50 -u 20100 -S 2025-06-01 -E 2025-06-08
    report 50 show -j 1000
    report 1000 site --by account -S 2025-01-01 -E 2026-01-01
}

one_year() {
    local jobs=$(($1 / 2)) seconds senders
    local year=("$TOOLS/nodes" year "start=$YEAR_START" "year_jobs=$jobs" retry_ms=1000)
    fresh_site
    seconds=$("${year[@]}" job=1 "jobs=$jobs" senders=64)
    assert_equal "$(sqlite3 "$SITE_DB" 'SELECT count(*) FROM v1_steps')" "$1"
    echo "a year of $1 steps: stored in $seconds s, $(($(stat -c %s "$SITE_DB") >> 20)) MiB"
    year_reports
    echo " while 16 nodes send more, as fast as they can:"
    # They stand for other machines, and so must not take the daemon's share of this one.
    nice -n 19 "${year[@]}" "job=$((jobs + 1))" jobs=10000 >/dev/null &
    senders=$!
    year_reports
    kill -0 "$senders"
    wait "$senders"
    peak_memory
}

database_bytes() {
    sqlite3 "$SITE_DB" 'SELECT (page_count - freelist_count) * page_size
                        FROM pragma_page_count, pragma_freelist_count, pragma_page_size'
}

step_size() {
    local steps=500 empty whole bare
    fresh_site
    empty=$(database_bytes)
    "$TOOLS/nodes" burst nodes=2 ranks_per_node=64 "jobs=$steps" "start=$YEAR_START" >/dev/null
    whole=$(calc "($(database_bytes) - $empty) / $steps / 1024" %.1f)
    daemon_stop
    mpiacct admin prune --db "$SITE_DB" --detail-days 1 >/dev/null
    bare=$(calc "($(database_bytes) - $empty) / $steps / 1024" %.1f)
    echo "a job of one 128-rank step: $whole KiB; $(target "$whole" 64 ' KiB')"
    echo "  without its detail: $bare KiB; $(target "$bare" 4 ' KiB')"
}

parts=${PARTS:-size step year}
[[ $parts != *size* ]] || step_size
for percent in ${SIZES:-10 100}; do
    [[ $parts != *step* ]] || one_step $((100 * percent))
    [[ $parts != *year* ]] || one_year $((10000 * percent))
done
