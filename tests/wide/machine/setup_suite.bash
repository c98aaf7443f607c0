# One boot for all files of this folder: a site of one node, n1, as an admin would install it.
# systemd runs MUNGE, mpiacctd, and a configless Slurm with cgroup v2 and a private /tmp.
#
#   MACHINE=DIR      use the machine in DIR, boot it if it is off, and leave it on
#   MACHINE_TREE=1   install this build's files, which spares building the packages

source "$(dirname "${BASH_SOURCE[0]}")/../../e2e/lib/common.bash"
source "$(dirname "${BASH_SOURCE[0]}")/guest.bash"

stage_tree() {
    cp -R "$TREE" "$SHARE/install/usr"
    sed -Ei 's,=/[^ ]*/(sbin|lib/mpiacct)/,=/usr/\1/,' "$SHARE"/install/usr/lib/systemd/system/*
    install -D -m 644 "$ROOT/packaging/debian/mpiacct.conf" -t "$SHARE/install/etc/slurm/plugstack.conf.d"
    install -D -m 644 "$ROOT/packaging/debian/mpiacct-server.sysusers" "$SHARE/install/usr/lib/sysusers.d/mpiacct.conf"
}

# Optimising would make the build several times as long.
stage_packages() {
    DEB_BUILD_OPTIONS='noopt noautodbgsym' WRAPPER_CFLAGS=-Og make -C "$ROOT" BUILD="$BUILD" debs >"$MACHINE/debs.log" 2>&1 ||
        { tail -n 30 "$MACHINE/debs.log" && return 1; }
    cp "$BUILD"/packages/mpiacct-{node,client,server}_*.deb "$SHARE/install"
}

setup_suite() {
    can_emulate || return 0
    export MACHINE_IS_KEPT=${MACHINE:+yes} MACHINE=${MACHINE:-$(mktemp -d /tmp/mpiacct-machine.XXXXXX)}
    export SHARE=$MACHINE/share
    local boot
    rm -rf "$SHARE/install"
    mkdir -p "$SHARE/install"
    chmod 755 "$MACHINE" "$SHARE"
    guest true 2>/dev/null || "$ROOT/tests/rig/machine.sh" up "$MACHINE" &
    boot=$!
    if [[ -n ${MACHINE_TREE:-} ]]; then stage_tree; else stage_packages; fi
    wait "$boot"
    cp "$ROOT/tests/wide/machine/site.sh" "$SHARE"
    guest bash site.sh
}

teardown_suite() {
    can_emulate && [[ -z $MACHINE_IS_KEPT ]] || return 0
    wait
    "$ROOT/tests/rig/machine.sh" down "$MACHINE"
    rm -rf "$MACHINE"
}
