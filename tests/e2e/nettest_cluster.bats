#!/usr/bin/env bats
# mpiacct-nettest under srun, on four nodes behind two switches whose links can be throttled.
# Runs alone: on two cores, another test would be the larger congestor.

load lib/common
load lib/cluster

# Open MPI leaks inside mpiacct-nettest.
export ASAN_OPTIONS=detect_leaks=0

setup_file() {
    CLUSTER_SWITCHES=2 cluster_start 4
}

setup() {
    cluster_enter
    export OMPI_MCA_osc=^ucx
    unset TERM
    throttled=()
}

teardown() {
    local link
    for link in "${throttled[@]}"; do
        on_node "${link%:*}" tc qdisc delete dev "${link#*:}" root
    done
}

teardown_file() {
    cluster_stop
}

# throttle RATE HOST:LINK...
throttle() {
    local link
    for link in "${@:2}"; do
        on_node "${link%:*}" tc qdisc add dev "${link#*:}" root tbf rate "$1" burst 64k latency 20ms
        throttled+=("$link")
    done
}

# Open MPI's own start-up over TCP crashes now and then, before any of our code has run.
nettest() {
    for _ in 1 2 3; do
        run --separate-stderr login srun --monitor --mpi=pmix --kill-on-bad-exit "$@"
        ((status == 0)) || [[ -n $output || $stderr == *mpiacct-nettest:* ]] || continue
        break
    done
}

field() {
    login mpiacct nettest -j last -nP -o "$@"
}

holds() {
    awk "BEGIN { exit !($1) }" || { echo "does not hold: $1" >&2 && false; }
}

@test "canaries behind a throttled trunk feel the congestors, and far less behind a free one" {
    local load=(-N4 mpiacct-nettest load --canaries 'n[1,3]' --tests ring-latency --time 6)
    nettest "${load[@]}"
    assert_equal "$status" 0
    local free
    free=$(field ImpactAvg)

    throttle 16mbit ctl:leaf2-up ctl:leaf2-down
    nettest "${load[@]}"
    assert_equal "$status" 0
    echo "# latency impact: $(field ImpactAvg) throttled, $free free" >&3
    holds "$(field ImpactAvg) > 5 && $(field ImpactAvg) > 3 * $free"
    assert_equal "$(field Node,Role --by node | xargs)" 'n1|canary n2|congestor n3|canary n4|congestor'
    assert_equal "$(field Congestor --by congestor | sort -u | xargs)" \
        'alltoall get-broadcast incast put-incast'

    # 16 Mbit/s is 1.9 MiB/s. An all-to-all waits for what it receives, so no buffer hides that.
    holds "$(field Congestor,Avg --by congestor | sed -n 's/^alltoall|//p' | sort -g | tail -1) < 2.9"
    # Half of the nodes are slow with two partners in three, and none with all of them.
    assert_equal "$(field Slow --by node | sort -u)" no
}

@test "a node with a throttled link is named, and the run keeps to the link's rate" {
    throttle 100mbit ctl:vn2 n2:eth0
    nettest -N4 mpiacct-nettest --tests ring-bandwidth,alltoall --time 6
    assert_equal "$status" 0
    assert_contains "$output" 'Node n2 is slow with every partner'
    assert_equal "$(field SlowNodes,SlowUplinks --by run)" 'n2|'
    assert_contains "$(login mpiacct nettest -j last)" 'Node n2 is slow with every partner'
    assert_contains "$(login mpiacct show -j last)" 'Node n2 is slow with every partner'
    # By bandwidth alone: on a busy machine any pair can have the worst latency.
    assert_equal "$(field Bandwidth,Node,Partner --by pair | sort -g | head -3 | grep -c n2)" 3

    # 100 Mbit/s is 11.9 MiB/s. A busy machine can only make it less.
    local bandwidth
    bandwidth=$(field Node,Test,Avg --by node-test | awk -F'|' '$1 == "n2" && $2 ~ /ring/ { print $3 }')
    holds "$bandwidth < 13 && $bandwidth > 1"
}

@test "a run is stored with its nodes, seed and libraries, and the probe counts none of it" {
    nettest -N2 -n4 mpiacct-nettest --seed 42 --rings 2 --iterations 5 --time 120
    assert_equal "$status" 0
    assert_equal "$(field NodeList,NNodes,Ranks,Seed,MPI,UCX --by run)" \
        "n[1-2]|2|4|42|Open MPI $(pkg-config --modversion ompi-c)|$(pkg-config --modversion ucx)"
    # Four ranks, two rings and five iterations.
    assert_equal "$(field Samples | sort -u)" 40
    assert_equal "$(login mpiacct -j last -XnP -o Ranks,P2PMsgs,CollBytes)" '4|0|0'
}

@test "without one-sided support, those tests and congestors are skipped with the reason" {
    OMPI_MCA_osc=sm nettest -N4 mpiacct-nettest load --tests get-latency,allreduce --rings 1 \
        --iterations 5 --time 120
    assert_equal "$status" 0
    assert_contains "$output" 'Skipped get-latency: this MPI cannot make a one-sided window'
    assert_contains "$output" 'Skipped the congestor put-incast'
    assert_equal "$(field Test,Samples | xargs)" 'get-latency| allreduce|10'
    assert_equal "$(field Congestor,NNodes --by congestor | sort -u | xargs)" \
        'alltoall|2 get-broadcast|0 incast|2 put-incast|0'
}

@test "srun starts pair on two nodes without an address or MPI" {
    run --separate-stderr login srun --monitor -w 'n[2-3]' mpiacct-nettest pair --iterations 3 \
        --warmup 1 --bandwidth-size 64K --progress blocking --verify --time 120
    assert_equal "$status" 0
    assert_equal "$(field Test,Size,Samples | xargs)" 'tag-latency|8|3 tag-bandwidth|65536|3'
    assert_equal "$(field Mode,NodeList,Switches --by run)" 'pair|n[2-3]|leaf2,leaf1'
}
