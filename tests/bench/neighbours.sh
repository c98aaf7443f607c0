#!/bin/bash
# "neighbours" and the finding noisy-neighbour, on a site of 300 leaf switches with a year of steps
# that all span two. STEPS=100000 is quicker, and makes the week and the wide job a tenth too.
set -euo pipefail
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

STEPS=${STEPS:-1000000}
WEEK_STEPS=$((STEPS / 50)) WIDE_NODES=$((STEPS / 100)) LEAVES=300
DAY=86400 NOW=$(date +%s)

# store KEY=VALUE...
store() {
    "$TOOLS/timed_jobs" site.db "$@" "leaves=$LEAVES" ranks_per_node=2 work=100
}

# report TARGET ARG...
report() {
    local took
    took=$(repeat 3 milliseconds mpiacct "${@:2}" --db site.db | median 1)
    [[ -s $work/out ]]
    echo "  mpiacct ${*:2}: $took ms; $(target "$took" "$1" ' ms')"
}

# Each of these shares a switch with the next, which starts while it runs.
gap=$((6 * DAY / WEEK_STEPS))
store job=1 "jobs=$((WEEK_STEPS / 10))" nodes=2 "start=$((NOW - 6 * DAY))" "gap=$gap" \
    "length=$((10 * gap))" link=10000
store job=100000 "jobs=$((WEEK_STEPS * 9 / 10))" nodes=2 "start=$((NOW - 5 * DAY))" \
    "gap=$((gap * 3 / 4))" length=110
store job=200000 "nodes=$WIDE_NODES" "start=$((NOW - 200 * DAY))" "length=$DAY" link=10000

# The year before that week has only the rows that a search for neighbours reads.
sqlite3 site.db <<END
BEGIN;
CREATE TEMP TABLE old AS
WITH RECURSIVE counter (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM counter LIMIT $STEPS - $WEEK_STEPS)
SELECT 1000000 + i AS id, $NOW - 365 * $DAY + 350 * $DAY * i / $STEPS AS start, 10 << i % 13 AS length
FROM counter;
INSERT INTO job (id, origin, cluster, job_id, restart, uid, facts, start_time, last_seen, recorded, changed)
SELECT id, 'slurm', (SELECT cluster FROM job), id, 0, 5000 + id % 500, 2, start, start + length, start, 0 FROM old;
INSERT INTO step (id, job, step_id, restart_hint, parts, start_time, end_time)
SELECT id, id, 0, 0, 15, start, start + length FROM old;
INSERT INTO step_uplink
SELECT id, 2 + (id + column1) % $LEAVES, start, start + length,
       (SELECT min(seconds) FROM length_class WHERE seconds >= length), 1e9 * length, 0, 5e8 * length
FROM old, (VALUES (0), (1));
COMMIT;
END

assert_contains "$(mpiacct findings -j 200000 --db site.db -nP -o Kind)" noisy-neighbour
echo "$STEPS steps, a job of $WIDE_NODES nodes for a day, and a week in which a tenth are network-bound:"
report 100 neighbours -j 10
report 2000 neighbours -j 200000
report 2000 findings -j 200000
report 2000 findings -a -S now-7days
report 1000 site --by switch
