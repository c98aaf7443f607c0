#!/usr/bin/env bats
# Four nodes under two switches, n1 and n2 under leaf1, whose uplink to the other two is throttled.
# Runs alone: on two cores, another test would hide the uplink.

load lib/common
load lib/cluster

# Open MPI leaks inside mpiacct-nettest.
export ASAN_OPTIONS=detect_leaks=0

setup_file() {
    CLUSTER_SWITCHES=2 CLUSTER_UPLINK=40mbit cluster_start 4
    [[ -n ${CLUSTER:-} ]] || return 0
    use_server AdminGroup=mpiadmin
    server_start
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

# reserve USER NODES: prints the id of a new job.
reserve() {
    as_user "$1" salloc --no-shell --oversubscribe -w "$2" 2>&1 | sed -n 's/.*Granted job allocation //p'
}

# ring_in JOB USER SETTING...: each rank sends to the next.
ring_in() {
    as_user "$2" srun --jobid="$1" --monitor --mpi=pmix "$(program planted.openmpi)" work=0 \
        reduce=0 nap=1000 "${@:3}"
}

# ring USER NODES SETTING...: the same in a job of its own, whose id it prints.
ring() {
    local job
    job=$(reserve "$1" "$2") && ring_in "$job" "$1" "${@:3}" >&2 && login scancel "$job" && echo "$job"
}

@test "traffic between switches is exact, whatever the job's environment says" {
    local job
    job=$(SLURM_TOPOLOGY_ADDR=top.forged.n1 ring alice 'n[1-4]' steps=3 bytes=1000)
    assert_equal "$(login mpiacct peers -j "$job" --by=switch -nP -o Src,Dst,Msgs,Bytes | xargs)" \
        'leaf1|leaf1|3|3000 leaf1|leaf2|3|3000 leaf2|leaf1|3|3000 leaf2|leaf2|3|3000'
    assert_equal "$(login mpiacct site --by switch -nP -o Switch,Parent,OutBytes,InBytes | xargs)" \
        'leaf1|top|3000|3000 leaf2|top|3000|3000'

    # In this order, every hop of the ring crosses the uplink.
    run -0 login mpiacct placement -j "$job" --hosts n1,n3,n2,n4 -nP -o OffSwitchBefore,OffSwitchAfter
    assert_equal "$output" '12000|6000'
}

@test "placement asks Slurm for the switches of other nodes" {
    local job
    job=$(ring alice 'n[1-2]' steps=1 bytes=1000)
    run --separate-stderr login mpiacct placement -j "$job" --hosts n1,n3 -nP -o OffSwitchAfter
    assert_equal "$output" 2000
    assert_contains "$(login mpiacct neighbours -j "$job" 2>&1)" 'ran under one switch'
}

@test "a network test names the uplink, and no node" {
    run -0 login srun --monitor --mpi=pmix -N4 mpiacct-nettest --tests allreduce --rings 1 \
        --iterations 5 --time 120
    assert_contains "$output" 'The uplink between leaf1 and leaf2 is slow'
    assert_equal "$(login mpiacct nettest -j last --by=run -nP -o Flag,SlowUplinks,SlowNodes)" \
        'slow-uplink|leaf1,leaf2|'
    # 40 Mbit/s is 4.8 MiB/s, and the bucket's 64 KiB can double a message of 128 KiB.
    login mpiacct nettest -j last --by=switch -nP -o Bandwidth |
        awk '$1 > 0 && $1 < 10 { slow++ } END { exit slow != 2 }'
    assert_contains "$(login mpiacct show -j last)" 'The network test found a slow uplink'
}

kinds() {
    as_user "$1" mpiacct findings -j "$2" -nP -o Kind | xargs
}

sees_others() {
    [[ $(as_user alice mpiacct neighbours -j "$1" -nP) == *others* ]]
}

has_streamed() {
    (($(on_node n2 awk '$1 == "eth0:" { print $10 }' /proc/net/dev) > $1))
}

@test "a streaming neighbour is named to an admin alone, and a job by itself names nobody" {
    local alone beside stream sent
    alone=$(ring alice n1,n3 steps=100 bytes=60000)
    assert_contains "$(kinds carol "$alone")" network-bound
    [[ $(kinds carol "$alone") != *noisy-neighbour* ]]
    assert_equal "$(as_user carol mpiacct neighbours -j "$alone" -nP)" ""

    sent=$(on_node n2 awk '$1 == "eth0:" { print $10 }' /proc/net/dev)
    stream=$(reserve bob n2,n4)
    ring_in "$stream" bob steps=100000 bytes=1000000 &
    eventually 120 has_streamed $((sent + 1000000))
    beside=$(ring alice n1,n3 steps=100 bytes=60000)
    release "$stream"
    wait $! || true

    assert_contains "$(as_user carol mpiacct show -j "$beside")" "Job $stream.0 was busy on the same uplink"
    assert_contains "$(kinds carol "$beside")" noisy-neighbour
    assert_equal "$(as_user carol mpiacct neighbours -j "$beside" -nP -o OtherJobID,User,Switch | xargs)" \
        "$stream.0|bob|leaf1 $stream.0|bob|leaf2"
    [[ $(kinds alice "$beside") == *network-bound* && $(kinds alice "$beside") != *noisy* ]]
    assert_equal "$(as_user alice mpiacct neighbours -j "$beside" -nP)" ""

    use_server NeighbourSums=yes
    server_signal HUP
    eventually 60 sees_others "$beside"
    assert_equal "$(as_user alice mpiacct neighbours -j "$beside" -nP -o OtherJobID,User,Switch | xargs)" \
        'others||leaf1 others||leaf2'
    run -0 as_user alice mpiacct show -j "$beside"
    [[ $output == *'Other jobs were busy on the same uplink'* && $output != *bob* ]]
}
