#!/bin/bash
# usage: [UCX_PREFIX=DIR] ucx.sh VERSION
# Prints the prefix of that UCX: conda-forge's, or the one given for a release that is not there.
[[ -n ${UCX_PREFIX:-} ]] || exec "$(dirname "$0")/conda.sh" --no-deps "ucx=$1"
"$UCX_PREFIX/bin/ucx_info" -v | grep -qF "$1" || { echo "$UCX_PREFIX does not hold UCX $1" >&2; exit 1; }
echo "$UCX_PREFIX"
