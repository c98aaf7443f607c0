#!/bin/bash
# A user's list while four others run the heaviest queries, on DENSE_NODES x 64 ranks.
set -euo pipefail
# shellcheck source=site.bash
source "$(dirname "$0")/site.bash"

nodes=${DENSE_NODES:-128}
fresh_site
quick_year "$TOOLS" 20000
daemon_start
list=(-S 2025-06-01 -E 2025-07-01)
((EUID == 0)) || skip "acting as several users needs root"
uid=$(sqlite3 "$SITE_DB" "SELECT uid FROM job WHERE date(end_time, 'unixepoch') GLOB '2025-06-1*' LIMIT 1")
echo "a user's list of $(as_uid "$uid" -nX "${list[@]}" | wc -l) jobs, alone:"
AS=$uid report 200 "${list[@]}"
start_heavy_readers "$nodes"
echo "while four users ask about $((nodes * 64)) ranks that all send to all:"
AS=$uid TURNS=${TURNS:-200} report 200 "${list[@]}"
count_reads
peak_memory
