#!/bin/bash
# One job's show in a database of STEPS steps, while 16 nodes send as fast as they can.
set -euo pipefail
# shellcheck source=site.bash
source "$(dirname "$0")/site.bash"

steps=${STEPS:-1000000} TURNS=21
fresh_site
quick_year "$TOOLS" "$steps"
daemon_start
echo "among $steps steps:"
report 50 show -j 100
echo "during ingest:"
# The senders stand for other machines, and so must not take the daemon's share of this one.
(
    chrt --idle --pid 0 "$BASHPID"
    for ((job = steps; ; job += 1000)); do
        send_year "$TOOLS" "$job" 1000 >/dev/null
        [[ ! -e measured ]] || break
    done
) &
senders=$!
sleep 1
before=$(metric 'mpiacct_uploads_total{outcome="ok"}')
report 50 show -j 100
echo "  meanwhile $(($(metric 'mpiacct_uploads_total{outcome="ok"}') - before)) bundles were stored"
touch measured
wait "$senders"
