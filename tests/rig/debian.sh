#!/bin/bash
# usage: [SHARE='FOLDER...'] tests/rig/debian.sh [--fresh] 12|13 COMMAND...
#
# Runs COMMAND, as root and in this checkout, on a minimal Debian of that release with make and git:
#     tests/rig/debian.sh --fresh 13 make demo
# The checkout, and each folder of SHARE, has the same path there, but build/ is that root's own.
# The root stays in the user's cache with all that was installed; with --fresh, a new one is used
# and removed. Whatever COMMAND leaves running ends with it.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
self=$(realpath "$0")
checkout=${self%/tests/rig/*}
source "$checkout/tests/rig/cache.bash"

die() { echo "debian.sh: $*" >&2; exit 1; }
usage() { sed -n '2s/^# *//p' "$self" >&2; exit 2; }

# The mirror, and how to reach it, are those of the machine's own apt.
bootstrap() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || { echo "apt knows no mirror of Debian; run apt-get update"; return 1; }
    mmdebstrap --variant=apt --include=make,git,mount --dpkgopt=force-unsafe-io \
        --aptopt="$(apt-config dump Acquire::{http,https,Check-Valid-Until,Check-Date,Languages})" \
        "$suite" "$1" "$mirror"
}

share() {
    mkdir -p "$root$2"
    mount --rbind "$1" "$root$2"
}

# Not chroot: the cluster rig enters mount namespaces, which would lead back to the machine's root.
enter() {
    local folder file kept
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    mount -t tmpfs -o mode=755 tmpfs "$root/run"
    # Two commands at once have the same process ids, by which Open MPI names its files there.
    mount -t tmpfs tmpfs "$root/tmp"
    for folder in /dev /sys "$checkout" ${SHARE:-}; do share "$folder" "$folder"; done
    mkdir -p "$root/var/cache/build$checkout"
    share "$root/var/cache/build$checkout" "$checkout/build"
    for file in /etc/{hosts,resolv.conf}; do
        touch "$root$file"
        mount --bind -o ro "$file" "$root$file"
    done
    cd "$root"
    pivot_root . mnt/machine
    hash -r
    umount --lazy /mnt/machine
    cd "$checkout"
    # This shell stays as process 1, which has to reap orphans.
    mapfile -t kept < <(env | grep -iE '^(TERM|(https?|no)_proxy)=')
    env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "${kept[@]}" "$@"
}

if [[ ${1:-} == --enter ]]; then
    root=$2
    enter "${@:3}"
    exit
fi

fresh=false
if [[ ${1:-} == --fresh ]]; then
    fresh=true
    shift
fi
(($# >= 2)) || usage
case $1 in
    12) suite=bookworm ;;
    13) suite=trixie ;;
    *) usage ;;
esac
((EUID == 0)) || die "entering another Debian needs root"
command -v mmdebstrap >/dev/null || "$checkout/tests/setup.sh" wide

minimal=$(cached "debian-$1-minimal" bootstrap)
if $fresh; then
    root=$(mktemp -d "$CACHE/debian-$1-fresh.XXXXXX")
    trap 'rm -rf --one-file-system "$root"' EXIT
    cp -aT "$minimal" "$root"
else
    root=$(cached "debian-$1" cp -aT "$minimal")
fi
mkdir -p "$root/mnt/machine"
unshare --mount --pid --fork --kill-child "$self" --enter "$root" "${@:2}"
