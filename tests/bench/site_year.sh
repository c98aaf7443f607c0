#!/bin/bash
# A year of STEPS steps, each really sent. A million take half an hour.
set -euo pipefail
# shellcheck source=site.bash
source "$(dirname "$0")/site.bash"

steps=${STEPS:-100000}
fresh_site
daemon_start
seconds=$(SENDERS=64 send_year "$TOOLS" 1 $((steps / 2)) $((steps / 2)))
assert_equal "$(count_steps)" "$steps"
echo "a year of $steps steps: stored in $seconds s, $(($(database_bytes) >> 20)) MiB"
report 50 -u 20100 -S 2025-06-01 -E 2025-06-08
report 1000 site --by account -S 2025-01-01 -E 2026-01-01
peak_memory
