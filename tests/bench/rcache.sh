#!/bin/bash
# What the probe adds to a hit in UCX's registration cache, and what mpiacct_rcache() costs.
# Runs with and without the probe take turns, and the fastest of each counts.
set -euo pipefail
cd "$(dirname "$0")/../.."
BUILD=$(realpath "${BUILD:-build}")

TURNS=15
dumps=$(mktemp -d)
trap 'rm -rf "$dumps"' EXIT
export UCX_TLS=self,sm

monitored() {
    MPIACCT_DUMP_DIR=$dumps LD_PRELOAD=$BUILD/tree/lib/mpiacct/libmpiacct.so "$@"
}

# hit LABEL COMMAND...
hit() {
    local turn
    for ((turn = 0; turn < TURNS; turn++)); do
        echo "$("${@:2}") $(monitored "${@:2}")"
    done | awk -v label="$1" '
        NF != 2 { failed = 1 }
        NR == 1 || $1 < plain { plain = $1 }
        NR == 1 || $2 < probed { probed = $2 }
        END { if (failed) exit 1
              printf "%s: %.1f ns, monitored %.1f ns (x%.2f): +%.1f ns; target +10 ns: %s\n", label,
                     plain, probed, probed / plain, probed - plain,
                     probed - plain <= 10 ? "met" : "missed" }'
}

hit "hit in libucs, this machine's UCX" "$BUILD/tests/ucx/system/cost" get
release=1.22.0
if tests/rig/conda.sh --no-deps "ucx=$release" >/dev/null; then
    make --silent BUILD="$BUILD" "${BUILD#"$PWD"/}/tests/ucx/$release/cost" >/dev/null
    hit "hit in libucs, UCX $release" "$BUILD/tests/ucx/$release/cost" get
    hit "hit inlined in libucp, UCX $release" "$BUILD/tests/ucx/$release/cost" ucp
fi
monitored "$BUILD/tests/ucx/system/cost" query |
    awk '{ printf "mpiacct_rcache(): %.1f ns; target 100 ns: %s\n", $1, $1 < 100 ? "met" : "missed" }'
