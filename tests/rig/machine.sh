#!/bin/bash
# An emulated machine with Debian's kernel, systemd, cgroup v2, netem and an RDMA device.
#
#   machine.sh up   DIR           boot it
#   machine.sh exec DIR CMD...    run CMD in it, as root and in DIR/share, without input
#   machine.sh down DIR           switch it off; DIR/console keeps what it printed
#
# It has no network card, and sees this host's files beneath a layer in memory. It may not notice
# when one of them changes, and its own changes vanish, except in DIR/share, which is live both ways.
# The RDMA device is soft-RoCE: rxe0, on the dummy interface d0 with the address 10.214.0.1.
# Emulation is slow: take counts from it, never times.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
here=$(dirname "$(realpath "$0")")
source "$here/cache.bash"

die() { echo "machine.sh: $*" >&2; exit 1; }
usage() { sed -n '4,6s/^# *//p' "$0" >&2; exit 2; }

is_running() {
    [[ -f $dir/pid ]] && grep -qsF "$dir/" "/proc/$(<"$dir/pid")/cmdline"
}

# wait_for FILE: for at most MACHINE_TIMEOUT seconds.
wait_for() {
    local deadline=$((SECONDS + ${MACHINE_TIMEOUT:-900}))
    until [[ -s $1 ]]; do
        is_running || die "the machine is off: $(tail -n 20 "$dir/console")"
        ((SECONDS < deadline)) || die "timed out waiting for $1: $(tail -n 20 "$dir/console")"
        sleep 0.2
    done
}

unpack_kernel() {
    local package=$1 kernel=$2
    mkdir "$kernel" && cd "$kernel" && apt-get -qq download "$package" && dpkg -x ./*.deb . && rm ./*.deb &&
        { [[ -d lib ]] || ln -s usr/lib lib; } && depmod -b . "$(ls lib/modules)"
}

make_initramfs() {
    local root=$dir/initramfs
    mkdir -p "$root"/{bin,modules}
    cp "$(command -v busybox)" "$root/bin"
    cp "$here"/machine/* "$root"
    printf 'share=%q modules=%q\n' "$dir/share" "$kernel/lib/modules" >"$root/settings"
    modprobe -d "$kernel" -S "$(ls "$kernel/lib/modules")" --show-depends -a virtio_pci 9pnet_virtio 9p overlay |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }' >"$root/modules/order"
    xargs cp -t "$root/modules" <"$root/modules/order"
    (cd "$root" && find . | cpio --quiet -o -H newc) >"$dir/initramfs.cpio"
}

up() {
    local package
    ! is_running || die "$dir is in use; run 'down' first"
    package=$(apt-cache depends linux-image-amd64 | awk '$1 == "Depends:" { print $2; exit }')
    kernel=$(cached "${package:?apt knows no linux-image-amd64}" unpack_kernel "$package")
    rm -rf "$dir"/{initramfs,requests.*,share/.calls}
    mkdir -p "$dir/share/.calls"
    mkfifo "$dir"/requests.{in,out}
    make_initramfs
    qemu-system-x86_64 -accel tcg -cpu Nehalem -smp 2 -m 3G -nodefaults -display none -no-reboot \
        -daemonize -pidfile "$dir/pid" -serial "file:$dir/console" -serial "pipe:$dir/requests" \
        -kernel "$kernel"/boot/vmlinuz-* -initrd "$dir/initramfs.cpio" \
        -append 'console=ttyS0 loglevel=1 panic=-1 mitigations=off systemd.default_timeout_start_sec=900' \
        -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
        -virtfs "local,path=$dir/share,mount_tag=share,security_model=none" </dev/null 3>&-
    trap down EXIT
    wait_for "$dir/share/.calls/ready"
    trap - EXIT
}

# The command goes into a file, and that file's name down the second serial line to machine/agent.
run() {
    local call
    (($#)) || usage
    is_running || die "no machine is up in $dir"
    call=$(mktemp "$dir/share/.calls/XXXXXXXX")
    printf '%q ' "$@" >"$call"
    echo "$call" >"$dir/requests.in"
    wait_for "$call.status"
    cat "$call.out"
    cat "$call.err" >&2
    exit "$(<"$call.status")"
}

down() {
    ! is_running || kill "$(<"$dir/pid")"
}

(($# >= 2)) || usage
action=$1 dir=$(realpath -m "$2")
shift 2
case $action in
    up) up ;;
    exec) run "$@" ;;
    down) down ;;
    *) usage ;;
esac
