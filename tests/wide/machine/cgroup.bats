#!/usr/bin/env bats
# Slurm's cgroup plugins, on cgroup v2.
# shellcheck disable=SC2016

load ../../e2e/lib/common
load guest

teardown() {
    guest sh -c '! mountpoint -q /mnt || { fsfreeze --unfreeze /mnt 2>/dev/null; umount --lazy /mnt; }'
    configure
}

@test "a dump is charged to the job's memory" {
    mpicc.mpich -o "$SHARE/idle" -x c - <<<'#include <mpi.h>
        int main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }'
    run -0 --separate-stderr as_alice srun --monitor sh -c '
        shared() { awk "/^shmem /{ print \$2 }" "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)/memory.stat"; }
        before=$(shared)
        UCX_TLS=self $0 >/dev/null
        echo $(($(shared) - before)) $(du -B1 -c $MPIACCT_DUMP_DIR/*.mpi | tail -n 1 | cut -f 1)' /share/idle
    local charged dumped
    read -r charged dumped <<<"$output"
    ((dumped > 0 && charged >= dumped))
}

# A write to a frozen file system sleeps where not even SIGKILL ends it, as on a dead disk.
@test "collectors that hang on a disk neither hold up the step nor drain the node, and lose nothing" {
    guest sh -ec 'rm -f /var/disk; truncate -s 32M /var/disk; mkfs.ext4 -qF /var/disk; mount -o loop /var/disk /mnt; fsfreeze --freeze /mnt'
    printf '%s\n' Database=/mnt/mpiacct.db CollectTimeout=8 >"$SHARE/frozen.conf"
    guest install -m 644 frozen.conf /etc/mpiacct.conf
    as_alice srun --monitor --job-name=frozen true
    wait_for_jobs
    assert_node_up

    # They are still there, and in no job's cgroup.
    run -0 guest sh -c 'for pid in $(pgrep mpiacct-collect); do cat /proc/$pid/cgroup; done'
    assert_contains "$output" "slurmstepd.scope/system"
    [[ $output != */step_* ]]

    guest sh -c 'fsfreeze --unfreeze /mnt; sed -i /CollectTimeout/s/8/300/ /etc/mpiacct.conf
        until /usr/lib/mpiacct/mpiacct-collect flush; do sleep 1; done'
    assert_equal "$(guest mpiacct -anP -o JobName,State | xargs)" "frozen|COMPLETED true|COMPLETED"
}
