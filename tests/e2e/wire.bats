#!/usr/bin/env bats
# Bytes on the wire between two nodes, against the counters of their interfaces.

load lib/common
load lib/cluster

setup_file() {
    cluster_start 2
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

sent_by_nodes() {
    { on_node n1 cat /proc/net/dev && on_node n2 cat /proc/net/dev; } |
        awk '$1 == "eth0:" { sum += $10 } END { printf "%.0f\n", sum }'
}

holds() {
    awk "BEGIN { exit !($1) }" || { echo "expected $1" >&2 && return 1; }
}

# assert_as_counted SRUN-ARGUMENT...
assert_as_counted() {
    local before counted wire
    before=$(sent_by_nodes)
    login srun --monitor -N2 "$@"
    counted=$(($(sent_by_nodes) - before))
    wire=$(login mpiacct -j last -XnP -o WireBytes)
    echo "WireBytes $wire, and the interfaces $counted"
    holds "$wire >= 0.95 * $counted && $wire <= 1.05 * $counted"
    assert_equal "$(login mpiacct ranks -j last -nP -o WireBytes | awk '{ sum += $1 } END { printf "%.0f", sum }')" "$wire"
}

@test "WireBytes is what the interfaces sent for collectives, in large messages and in small ones" {
    assert_as_counted --mpi=pmix --ntasks-per-node=2 "$(program evidence.openmpi)" reduce 10 1048576
    assert_equal "$(login mpiacct -j last -XnP -o OffNodeBytes,WireShared,Transport)" "0|no|shm,tcp"
    assert_contains "$(login mpiacct show -j last)" "Transport    shm,tcp, with "

    UCX_TLS=self,tcp UCX_NET_DEVICES=eth0 assert_as_counted --mpi=pmi2 --ntasks-per-node=1 "$(program evidence.mpich)" reduce 10 1048576
    assert_equal "$(login mpiacct -j last -XnP -o Transport)" tcp

    # Headers are a seventh of these, which are enough to outweigh Slurm's own messages.
    assert_as_counted --mpi=pmix --ntasks-per-node=1 "$(program evidence.openmpi)" reduce 1000 400
}

@test "a killed job keeps its last sample" {
    run ! login srun --monitor --mpi=pmix -N2 --ntasks-per-node=1 "$(program evidence.openmpi)" killed
    wait_for_jobs
    local state wire cpu
    run -0 --separate-stderr login mpiacct ranks -j last -n --csv -o State,WireBytes,TotalCPU
    assert_equal "${#lines[@]}" 2
    for line in "${lines[@]}"; do
        IFS=, read -r state wire cpu <<<"$line"
        [[ $state != finalized ]]
        # Each of two ranks sends as much as it reduces.
        holds "$wire >= 4 * 2 ^ 20 && $wire <= 4.4 * 2 ^ 20 && $cpu >= 0.2"
    done
    assert_equal "$(login mpiacct -j last -XnP -o Transport)" tcp
}

@test "without a topology the switch views say why, whatever the job's environment claims" {
    SLURM_TOPOLOGY_ADDR=leaf.n1 SLURM_TOPOLOGY_ADDR_PATTERN=switch.node \
        login srun --monitor --mpi=pmix -N2 "$(program planted.openmpi)" steps=1 work=0
    run -3 login mpiacct peers -j last --by=switch
    assert_contains "$output" "no switches are recorded for job"
    run -3 login mpiacct neighbours -j last
    assert_contains "$output" "topology/tree"
    assert_contains "$(login mpiacct site --by switch 2>&1)" "topology/tree"
    assert_equal "$(login mpiacct peers -j last --by=node -nP -o Src,Dst,Bytes | xargs)" 'n1|n2|4096 n2|n1|4096'
}
