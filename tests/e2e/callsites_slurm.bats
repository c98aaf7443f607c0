#!/usr/bin/env bats
# Call sites on a cluster with mpiacctd: whose rights name them, and when.
# shellcheck disable=SC2016

load lib/common
load lib/cluster

setup_file() {
    cluster_start 2
    [[ -n ${CLUSTER:-} ]] || return 0
    use_server
    server_start
}

setup() {
    cluster_enter
    need_root
    BARRIER=$(grep -n MPI_Barrier "$ROOT/tests/sites/waits.c" | cut -d: -f1)
    rm -rf hidden
    mkdir -m 777 hidden
    cp "$PROGRAMS/waits-c.openmpi" "$PROGRAMS/libwaits-c.openmpi.so" hidden
}

teardown_file() {
    cluster_stop
}

# barrier_of USER JOB [OPTION...]
barrier_of() {
    as_user "$1" mpiacct callsites -j "$2" -n -P -o Op,Site,Ranks "${@:3}" | grep MPI_Barrier
}

# The node keeps its names as a bundle, whose sections are zstd frames.
names_are_kept() {
    local offset
    cat "$(node_dir n1)"/run/*/*/site-names >names
    LC_ALL=C grep -obUaP '\x28\xb5\x2f\xfd' names | cut -d: -f1 | while read -r offset; do
        tail -c +$((offset + 1)) names | zstd -dcq || true
    done | grep -a synchronise
}

@test "a program that is deleted while it runs keeps its names, live and afterwards" {
    # Only a supplementary group leads to it.
    login chgrp mpiadmin "$PWD/hidden"
    chmod 770 hidden
    core=$(awk -F'[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
    job=$(as_user carol sbatch --parsable -N2 --wrap "srun --monitor --mpi=pmix -N2 -n2 taskset -c $core \
        hidden/waits-c.openmpi 'touch hidden/up; until [ -e hidden/go ]; do sleep 0.1; done'")
    eventually 60 test -e hidden/up
    assert_equal "$(barrier_of carol "$job" --live)" "MPI_Barrier|waits.c:$BARRIER|2"
    eventually 60 names_are_kept
    # Root has few inotify instances, and a node may run hundreds of steps.
    local watchers
    watchers=$(pgrep -f "watch $CLUSTER/")
    for watcher in $watchers; do
        assert_equal "$(find "/proc/$watcher/fd" -lname '*inotify*')" ""
        eventually 60 grep -x "Cpus_allowed_list:.$core" "/proc/$watcher/status"
    done
    rm hidden/*waits*
    touch hidden/go
    wait_for_job "$job"
    assert_equal "$(barrier_of carol "$job")" "MPI_Barrier|waits.c:$BARRIER|2"
    run ! barrier_of bob "$job"
    assert_nodes_clean
    run ! pgrep -f "watch $CLUSTER/"
}

@test "a program that only its container can see is named while it runs" {
    mkdir image
    cat >contain <<'END'
mount -t tmpfs none image && cp hidden/*waits* image &&
    exec image/waits-c.openmpi 'touch hidden/up; until [ -e hidden/go ]; do sleep 0.1; done'
END
    job=$(as_user alice sbatch --parsable -N2 --wrap \
        "srun --monitor --mpi=pmix -N2 -n2 unshare --map-current-user --keep-caps --mount sh contain")
    eventually 60 test -e hidden/up
    eventually 60 names_are_kept
    touch hidden/go
    wait_for_job "$job"
    assert_equal "$(barrier_of alice "$job")" "MPI_Barrier|waits.c:$BARRIER|2"
}
