#!/bin/bash
# The write-ahead log during INGEST_SECONDS of ingest, under readers that always overlap: four heavy
# ones, on DENSE_NODES x 64 ranks, and two light ones.
set -euo pipefail
# shellcheck source=site.bash
source "$(dirname "$0")/site.bash"

seconds=${INGEST_SECONDS:-600} jobs=0 batch=200
fresh_site
daemon_start
start_heavy_readers "${DENSE_NODES:-50}"
start_reader 30005 "-a -S 2025-01-01 -E 2025-01-01T02:00"
start_reader 30006 "site --by user -S 2025-01-01"
while [[ ! -e stop ]]; do
    stat -c %s "$SITE_DB-wal"
    sleep 0.05
done >sizes &
READERS+=($!)

start=$SECONDS
for ((; SECONDS - start < seconds; jobs += batch)); do
    send_year "$TOOLS" $((jobs + 1)) "$batch" >/dev/null
done
echo "$((2 * jobs)) steps were stored in $((SECONDS - start)) s;" \
    "$(metric 'mpiacct_uploads_total{outcome="deferred"}') uploads were put off"
count_reads
assert_equal "$(count_steps)" $((2 * jobs + 1))
most=$(($(sort -n sizes | tail -1) >> 20))
echo "  the log's peak: $most MiB; $(target "$most" 64 ' MiB')"
peak_memory
