#!/bin/bash
# usage: conda-ucx.sh [VERSION]
# Prints the prefix of that UCX from conda-forge, which is installed once in the user's cache.
# Where that cannot be done, says why on stderr and fails.
set -euo pipefail

version=${1:-1.22.0}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mpiacct-tests
prefix=$cache/ucx-$version

give_up() {
    echo "no UCX $version from conda-forge: $1" >&2
    exit 1
}

install_ucx() {
    command -v micromamba >/dev/null || give_up "micromamba is not installed"
    rm -rf "$prefix"
    # Its dependencies run to gigabytes of CUDA, and the machine's own libraries serve.
    timeout 300 micromamba create --yes --quiet --no-deps --root-prefix "$cache/mamba" \
        --prefix "$prefix" --override-channels -c conda-forge "ucx=$version" >"$prefix.log" 2>&1 9>&- ||
        give_up "micromamba failed; see $prefix.log"
    "$prefix/bin/ucx_info" -v >>"$prefix.log" 2>&1 || give_up "it does not run here; see $prefix.log"
    touch "$prefix/complete"
}

mkdir -p "$cache" 2>/dev/null || give_up "cannot create $cache"
{
    flock 9
    [[ -e $prefix/complete ]] || install_ucx
} 9>"$cache/lock"
echo "$prefix"
