#!/usr/bin/env bats
# Installed outside the checkout, in each of the manual's ways.

load ../e2e/lib/common
load ../e2e/lib/cluster
load site

teardown() {
    cluster_stop
}

runs_the_demos_job() {
    server_start
    on_node n1 mpiacct doctor
    as_user alice srun --monitor --mpi=pmix -N2 -n4 lmp -in /usr/share/lammps/examples/melt/in.melt \
        -log none -screen none
    assert_nodes_clean
    assert_equal "$(as_user alice mpiacct -XnP -j last -o Data,P2PMsgs,P2PBytes)" "complete|8448|120264288"
    assert_contains "$(as_user alice mpiacct callsites -j last -nP -o Function)" LAMMPS_NS::CommBrick
    as_user alice mpiacct html -j last --output=job.html
    grep -q MPI_COMM_WORLD job.html
}

@test "from the packages, which leave nothing behind" {
    install_packages "$BUILD/packages" client server node
    # Only now: adding the packages' user replaces /etc/passwd, which undoes the cluster's own.
    cluster_start 2
    use_packages
    runs_the_demos_job
    dpkg --purge mpiacct-{node,server,client} >/dev/null
    assert_equal "$(find /usr /etc/{slurm,enroot} -name '*mpiacct*' 2>/dev/null)" ""
}

@test "from a git URL" {
    git -c safe.directory='*' clone --quiet "file://$ROOT" "$BATS_TEST_TMPDIR/clone"
    env -u BUILD make -C "$BATS_TEST_TMPDIR/clone" -j "$(nproc)" install PREFIX=/opt/mpiacct >/dev/null
    rm -rf "$BATS_TEST_TMPDIR/clone"
    cluster_start 2
    use_installation /opt/mpiacct /opt/mpiacct/etc/mpiacct.conf \
        'optional /opt/mpiacct/lib/mpiacct/spank_mpiacct.so conf=/opt/mpiacct/etc/mpiacct.conf'
    runs_the_demos_job
}
