#!/bin/bash
# usage: release.sh COMMIT [packages]
# Builds that commit from this repository's history, once, and prints its installed tree or the
# folder of its Debian packages.
# Exits with 77 where the history lacks it, as in a tarball or a shallow clone.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/rig/cache.bash
commit=$1 part=${2:-tree}
declare -A goal=([tree]=all [packages]=run-deb)

# The tree is built for this machine's libraries, without the flags of the build under test.
# Optimising would double the time, and lintian wants debug data.
build() {
    mkdir "$1" && git archive "$commit" | tar --extract --directory="$1" &&
        env -u BUILD -u SANITIZE -u MAKEFLAGS -u MAKELEVEL CFLAGS='-Og -g1' \
            make -C "$1" -j "$(nproc)" "${goal[$part]}"
}

git cat-file -e "$commit^{commit}" 2>/dev/null || exit 77
folder=$(cached "release-$commit-$part-$(cksum </etc/os-release | cut -d ' ' -f 1)" build)
echo "$folder/build/$part"
