#!/bin/bash
# "mpiacct findings" over a week of 20,000 steps that carry the kernel's evidence, on the file and
# through mpiacctd. STEPS=2000 is quicker.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"
# shellcheck source=../e2e/lib/daemon.bash
source "$ROOT/tests/e2e/lib/daemon.bash"

STEPS=${STEPS:-20000}
next_job=1

clean_up() {
    daemon_stop
    site_stop
}

# store PERCENT KEY=VALUE...: so many of the steps, each in a job of its own.
store() {
    local jobs=$((STEPS * $1 / 100))
    "$TOOLS/timed_jobs" "$SITE_DB" "job=$next_job" "jobs=$jobs" "${@:2}" "uid=$((20000 + $1))" \
        "start=$(($(date +%s) - 86400 * (1 + next_job % 6)))" nodes=2 ranks_per_node=8 length=500 \
        settings=$'OMP_NUM_THREADS=1\nOMPI_MCA_pml=ucx\nUCX_TLS=rc,sm'
    next_job=$((next_job + jobs))
}

# report ARG...
report() {
    local took
    took=$(repeat 5 milliseconds mpiacct findings -a -S now-7days "$@" | median 1)
    [[ -s $work/out ]]
    echo "  mpiacct findings -a -S now-7days ${*/$SITE_DB/FILE}: $took ms; $(target "$took" 2000 ' ms')"
}

site_start
site_configure "ServiceUser=$(id -un)" PrivateData=no
store 40 work=480 nodes=1
store 20 work=480
store 15 work=500 odd_work=100
store 10 work=100 tcp=1
store 10 work=200 nodes=8
store 5 work=480 killed=1
daemon_start

assert_equal "$(mpiacct findings -a -S now-7days --by=kind -nP -o Kind,Jobs | grep -E '^(imbalance|stopped)' | xargs)" \
    "imbalance|$((STEPS * 15 / 100)) stopped|$((STEPS * 5 / 100))"
echo "a week of $STEPS steps on 1 to 8 nodes, 40% of them with a finding:"
report --db "$SITE_DB"
report
report --by=kind
report --json
