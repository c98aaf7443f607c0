#!/bin/bash
# usage: conda.sh [--no-deps] PACKAGE[=VERSION[=BUILD]]...
# Prints a prefix that holds those packages of conda-forge, which is installed once in the user's
# cache. Where that cannot be done, says why on stderr and fails. With --no-deps the machine's own
# libraries serve, which spares a package such as UCX gigabytes of CUDA.
set -euo pipefail
source "$(dirname "$0")/cache.bash"

# Prefixes share micromamba's folder of packages, which takes one writer at a time.
create_prefix() {
    flock "$CACHE/mamba.lock" timeout 600 micromamba create --yes --quiet --root-prefix "$CACHE/mamba" \
        --override-channels --channel conda-forge "${request[@]}" --prefix "$1"
}

request=("${@:?usage: conda.sh [--no-deps] PACKAGE...}")
command -v micromamba >/dev/null || { echo "conda-forge's $* needs micromamba, which is not on PATH" >&2; exit 1; }
name=$(tr -cs 'A-Za-z0-9._' - <<<"conda $*")
cached "${name%-}" create_prefix
