#!/usr/bin/env bats
# UCX's registration caches under srun --monitor.

load lib/common
load lib/cluster
load lib/rcache

MIB=1048576

setup_file() {
    cluster_start
    install -m 755 "$UCX_PROGRAMS/drive" "$CLUSTER/programs"
}

setup() {
    cluster_enter
    export UCX_TLS=self,tcp
    ((CLUSTER_NODES > 1)) || export UCX_NET_DEVICES=lo
}

teardown_file() {
    cluster_stop
}

churn() {
    login srun --monitor --mpi="$2" -N"$CLUSTER_NODES" -n2 "$(program "rcache_churn.$1")"
}

@test "rcache_churn registers each buffer once on the machine's UCX" {
    UCX_PROTO_ENABLE=y churn openmpi pmix
    assert_equal "$(rcache Node,Cache,State,Regions,Bytes,Hits,Misses,Evictions --rank 0)" \
        "n1|ucp_rcache|active|32|$((32 * MIB))|64|32|0"
    assert_equal "$(rcache Node --by node | wc -l)" "$CLUSTER_NODES"
    assert_equal "$(mpiacct -XnP -j last -o RcacheRegions,RcacheBytes)" "32|$((32 * MIB))"
}

@test "ucx_perftest, which has no MPI, is recorded under its task numbers" {
    [[ $(ldd "$(command -v ucx_perftest)") != *libmpi* ]] || skip "this build of ucx_perftest does use MPI"
    UCX_PROTO_ENABLE=y UCX_TLS=self,sm login srun --monitor=rcache -n2 \
        ucx_perftest -l -t tag_bw -s $MIB -n 100 -w 0
    assert_equal "$(rcache Rank,Cache,State | xargs)" "0|ucp_rcache|active 1|ucp_rcache|active"
}

@test "a killed job keeps its series, and the counts since its last sample" {
    run ! login srun --monitor "$CLUSTER/programs/drive" clock create 0 0 grow 3 10 $MIB \
        use 100 5 $MIB 1 signal 9
    assert_equal "$(rcache Regions,Misses --by time | xargs)" "10|10 20|10 30|10 35|5"
}

has_three_samples() {
    (($(login mpiacct rcache -j "$1" --live --by time -nP | wc -l) > 3))
}

@test "a running job's series can be watched, and outlasts scancel" {
    configure RcacheInterval=0.1
    local job
    job=$(login sbatch --parsable --monitor --wrap "srun $CLUSTER/programs/drive create 0 0 use 0 10 $MIB 2 hang")
    eventually 60 has_three_samples "$job"
    login scancel "$job"
    wait_for_jobs
    configure

    run -0 --separate-stderr rcache Regions --by time -j "$job"
    ((${#lines[@]} > 3))
    assert_equal "${lines[-1]}" 10
    assert_equal "$(rcache Hits,Misses -j "$job")" "10|10"
}

@test "RcacheInterval sets the time between samples" {
    configure RcacheInterval=2
    login srun --monitor "$CLUSTER/programs/drive" clock create 0 0 grow 5 10 $MIB
    configure
    assert_equal "$(rcache Interval,Regions --by time | xargs)" "2|20 2|40 1|50"
}
