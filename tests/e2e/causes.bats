#!/usr/bin/env bats
# Causes planted in real runs. On a busy machine ranks really do wait for a core, so that finding is
# left out where it is not planted. The near misses are in tests/unit/report_causes.c.

load lib/common
load lib/output
load lib/cluster
load lib/frozen

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    cluster_stop
}

causes() (
    set -o pipefail
    mpiacct show >&2 && mpiacct show -nP -o Kind | sed '/cpu-contention/d; /unexplained/d' | xargs
)

words() {
    mpiacct show | tr -s ' \n' ' '
}

@test "twice the work on half of the ranks is imbalance, at the line where the others wait" {
    monitor openmpi 4 planted sleep=1 heavy=5 work=100000 steps=5
    assert_equal "$(causes)" imbalance
    assert_contains "$(words)" "Seen at planted.c:"
    assert_fits "$(mpiacct show)" 80
}

@test "a rank that works on while the other is in MPI_Finalize is a serial phase" {
    monitor openmpi 2 mishaps serial-tail
    assert_equal "$(causes)" serial-phase
    assert_contains "$(words)" "rank 0 works while all others wait"
}

@test "ranks on one core are told the core and the option" {
    local core
    core=$(taskset -pc $$ | sed 's/.*: //; s/[,-].*//')
    timeout 120 mpiacct run -- taskset -c "$core" mpirun.openmpi -n 2 "$PROGRAMS/planted.openmpi" steps=25
    assert_equal "$(mpiacct show -nP -o Kind | head -1)" cpu-contention
    assert_contains "$(words)" "2 busy threads of ranks 0-1 share CPU $core,"
    (($(OMP_NUM_THREADS='' nproc) == 1)) || assert_contains "$(words)" "--cpu-bind=cores"
}

@test "TCP within a node is named with its setting" {
    OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo \
        monitor openmpi 2 planted work=0 bytes=4000000 steps=400
    assert_equal "$(causes)" slow-transport
    assert_contains "$(words)" "The job had OMPI_MCA_btl=tcp,self."
}

@test "a run that only writes is io-bound" {
    monitor openmpi 1 planted work=0 write=16000000 steps=60
    assert_equal "$(causes)" io-bound
}

@test "a task farm is healthy, although rank 0 waits and handles every byte" {
    monitor openmpi 4 planted sleep=1 farm=1 work=300000 steps=4 bytes=1000000
    assert_silent causes
    [[ $(mpiacct show -nP -o Kind) ]] ||
        assert_contains "$(words)" "useful work, but for the rank that hands it out."
}

@test "a job of format 1 has its straggler, and says what was not recorded" {
    unpack 1
    run -0 mpiacct show --db mpiacct.db -j 1 -nP -o Title,Evidence
    assert_contains "$output" "Straggler: rank 2"
    assert_contains "$output" "Waiting for a core was not recorded."
    assert_equal "$(mpiacct show --db mpiacct.db -j 2 -nP -o Kind)" waiting
}

@test "a balanced halo exchange over a throttled link is network-bound" {
    need_root
    unset OMPI_MCA_btl OMPI_MCA_oob_tcp_if_include UCX_TLS
    cluster_start 2
    login tc qdisc add dev vn1 root tbf rate 50mbit burst 64k latency 20ms
    login tc qdisc add dev vn2 root tbf rate 50mbit burst 64k latency 20ms
    login srun --monitor --mpi=pmix -N2 -n2 "$(program planted.openmpi)" sleep=1 bytes=1000000 steps=8
    assert_equal "$(causes)" network-bound
}
