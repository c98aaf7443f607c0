#!/bin/bash
# Reports on jobs of other shapes than one wide step, through mpiacctd. It takes five minutes, unless:
#   PERCENT=10    a tenth of the steps, and of the pairs of ranks
#   PARTS=dense   only some of "steps array comms dense wide"
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"
# shellcheck source=../e2e/lib/daemon.bash
source "$ROOT/tests/e2e/lib/daemon.bash"

PERCENT=${PERCENT:-100}
MANY=$((100 * PERCENT))

clean_up() {
    daemon_stop
    site_stop
}

# site_with 'KEY=VALUE...'...: a job for each argument, with uneven traffic and every kind of data.
site_with() {
    local keys
    clean_up
    site_start
    site_configure "ServiceUser=$(id -un)" PrivateData=no
    for keys; do
        # shellcheck disable=SC2086
        "$TOOLS/synthesize" "$SITE_DB" $keys uneven=1 evidence=1
    done
    daemon_start
}

median_ms() {
    repeat 3 milliseconds mpiacct "$@" | median 1
    [[ -s $work/out ]]
}

daemon_peak() {
    local mebibytes
    mebibytes=$(awk '/^VmHWM/ { print int($2 / 1024) }' "/proc/$DAEMON/status")
    echo "  the daemon's peak: $mebibytes MiB; $(target "$mebibytes" 512 ' MiB')"
}

# growth TARGET_MS VIEW...: job 100000 has ten times as much as job 1. A target of 0 is none.
growth() {
    local view few many ratio verdict
    for view in "${@:2}"; do
        few=$(median_ms "$view" -j 1)
        many=$(median_ms "$view" -j 100000)
        ratio=$(calc "$many / $few" %.1f)
        verdict=
        (($1 == 0)) || verdict="; $(target "$many" "$1" ' ms')"
        echo "  $view: $many ms$verdict; $ratio times a tenth's $few ms; $(target "$ratio" 12)"
    done
}

# many TITLE KEY KEY=VALUE...: where the first key says how many.
many() {
    local rest="${*:3} nodes=1 ranks_per_node=8 seconds=120"
    site_with "job=1 $2=$((MANY / 10)) $rest" "job=100000 $2=$MANY $rest"
    echo "$MANY $1, of 8 ranks each"
    growth 2000 show comms ranks
    growth 0 list ops peers findings html
    daemon_peak
}

# within SECONDS MIB ARG...
within() {
    local seconds kibibytes
    /usr/bin/time -f '%e %M' -o "$work/time" mpiacct "${@:3}" >"$work/out" 2>"$work/err" ||
        { cat "$work/err" >&2 && return 1; }
    [[ -s $work/out ]]
    read -r seconds kibibytes <"$work/time"
    echo "  ${*:3}: $seconds s; $(target "$seconds" "$1" ' s'); $((kibibytes >> 10)) MiB;" \
        "$(target $((kibibytes >> 10)) "$2" ' MiB')"
}

dense() {
    local nodes ranks
    nodes=$(calc "128 * sqrt($PERCENT / 100)" %d)
    ranks=$((nodes * 64))
    site_with "job=1 nodes=$nodes ranks_per_node=64 dense=1"
    echo "$ranks ranks on $nodes nodes that all send to all"
    within 20 1024 peers -j 1
    # The heavy pair of tests/support/synthetic.h, and all but 20 of the pairs in the last line.
    assert_equal "$(awk 'NR == 3 { print $1, $2 }' "$work/out")" "$((ranks / 3)) $((2 * ranks / 3))"
    grep -qF "($((ranks * (ranks - 1) - 20)) more)" "$work/out"
    within 20 1024 html -j 1
    within 20 1024 placement -j 1
    daemon_peak
}

wide() {
    local view took
    site_with "job=1 nodes=$MANY ranks_per_node=64"
    echo "a step of $MANY nodes x 64 ranks"
    for view in show comms; do
        took=$(median_ms "$view" -j 1)
        echo "  $view: $took ms; $(target "$took" 1000 ' ms')"
    done
    daemon_peak
}

for part in ${PARTS:-steps array comms dense wide}; do
    case $part in
    steps) many 'steps in a job' steps ;;
    array) many 'tasks of an array' jobs array=1 ;;
    comms) many 'more communicators in a step' comms ;;
    *) "$part" ;;
    esac
done
