#!/bin/bash
# usage: [UCX_PREFIX=DIR] tests/rig/ucx-versions.sh [VERSION...]
# After "make test-programs": runs the probe's rcache tests on each UCX from conda-forge. The tests
# are compiled with that release's own headers, which is what checks probe/rcache/abi.h. Without
# arguments, it also tries two real releases that the probe must leave unwrapped.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit
BUILD=$(realpath "${BUILD:-build}")
export BUILD

WRAPPED=(1.13.1 1.14.1 1.15.0 1.16.0 1.17.0 1.18.0 1.18.1 1.19.0 1.19.1 1.20.0 1.20.1 1.22.0)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failed=0

try_wrapped() {
    tests/rig/ucx.sh "$1" &&
        make BUILD="$BUILD" "${BUILD#"$PWD"/}/tests/ucx/$1/"{drive,future.so} &&
        UCX_RELEASE=$1 bats --tap tests/e2e/rcache_probe.bats
}

# try_unwrapped VERSION EXPECTED: the parameters of 1.13 begin as those of earlier releases do.
try_unwrapped() {
    local prefix mpiacct=$BUILD/tree/bin/mpiacct db=(--db "$work/db")
    prefix=$(tests/rig/ucx.sh "$1") || return
    LD_LIBRARY_PATH=$prefix/lib "$mpiacct" run "${db[@]}" -- \
        "$BUILD/tests/ucx/system/drive" create 0 0 use 0 32 1048576 3 destroy &&
        diff <("$mpiacct" rcache "${db[@]}" -nP -o State,Regions,Bytes,Misses) <(echo "$2")
}

# report COMMAND VERSION [ARG]
report() {
    if "$@" >"$work/log" 2>&1; then
        echo "ok UCX $2: ${3:-$(grep -c '^ok' "$work/log") tests, $(grep -c '# skip' "$work/log") skipped}"
    else
        echo "not ok UCX $2"
        grep -v '^ok' "$work/log"
        failed=1
    fi
}

for version in "${@:-${WRAPPED[@]}}"; do
    report try_wrapped "$version"
done
if (($# == 0)); then
    report try_unwrapped 1.12.1 'sampled|32|33554432|'
    report try_unwrapped 1.9.0 'unavailable|||'
fi
((failed == 0))
