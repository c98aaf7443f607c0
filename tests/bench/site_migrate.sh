#!/bin/bash
# Replaces the first release's daemon, with its STEPS steps, by this one while nodes are sending.
set -euo pipefail
# shellcheck source=site.bash
source "$(dirname "$0")/site.bash"

steps=${STEPS:-1000000} jobs=2000
need_first_release
fresh_site
quick_year "$OLD/tests/tools" "$steps"
assert_equal "$(sqlite3 "$SITE_DB" 'PRAGMA user_version')" 1
daemon_start env "PATH=$OLD/tree/sbin"
send_year "$OLD/tests/tools" "$steps" "$jobs" >/dev/null &
senders=$!
eventually 60 eval "((\$(metric 'mpiacct_uploads_total{outcome=\"ok\"}') > 100))"
daemon_stop
before=$(count_steps)
((before < steps + 2 * jobs))

start=$EPOCHREALTIME
daemon_start
took=$(calc "$EPOCHREALTIME - $start")
wait "$senders"
assert_equal "$(sqlite3 "$SITE_DB" 'PRAGMA user_version')" 2
assert_equal "$(sqlite3 "$SITE_DB" "SELECT count(*), sum(nodes_loaded), sum(facts = 2)
    FROM job JOIN step ON step.job = job.id WHERE job_id >= $steps")" "$((2 * jobs))|$((2 * jobs))|$((2 * jobs))"
echo "$steps steps in $(($(database_bytes) >> 20)) MiB: migrated, and the daemon listening, in $took s"
echo "  of $((2 * jobs)) steps sent meanwhile, $((before - steps)) came before it; none is lost or doubled"
