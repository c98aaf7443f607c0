#!/usr/bin/env bats
# nics on soft-RoCE. A device's packets to itself pass no interface, so netem needs two of them.
# shellcheck disable=SC2016

load ../../e2e/lib/common
load guest

teardown() {
    ! can_emulate || guest sh -c 'rdma link delete rxe1; rdma link delete rxe2; ip link delete v1'
}

# Makes rxe1 and rxe2, on the two ends of a cable.
make_devices() {
    guest sh -ec 'ip link add v1 type veth peer name v2
        for i in 1 2; do
            sysctl -q net.ipv4.conf.v$i.accept_local=1 net.ipv4.conf.v$i.rp_filter=0
            ip address add 10.215.0.$i/24 dev v$i
            ip link set v$i up
            rdma link add rxe$i type rxe netdev v$i
        done
        chmod 666 /dev/infiniband/*'
}

# Prints what rxe1 has sent, received and retried so far.
kernel_counts() {
    guest env -C /sys/class/infiniband/rxe1/ports/1/hw_counters cat sent_pkts rcvd_pkts completer_retry_err | xargs
}

@test "nics has soft-RoCE's packets, its retries under loss, and its bytes once" {
    local before after sent received retries
    make_devices
    guest tc qdisc add dev v1 root netem loss 3%
    read -ra before <<<"$(kernel_counts)"
    as_alice "${VERBS[@]}" srun --monitor --mpi=pmix -n2 sh -c \
        'UCX_NET_DEVICES=rxe$((SLURM_PROCID + 1)):1 exec "$@"' sh \
        "$(shared "$PROGRAMS/evidence.openmpi")" reduce 2 1048576
    read -ra after <<<"$(kernel_counts)"

    run -0 as_alice mpiacct nics -nP -o Device,Type,SentPackets,RecvPackets,Retries,SentBytes
    echo "$output; rxe1 went from ${before[*]} to ${after[*]}"
    IFS='|' read -r _ _ sent received retries _ <<<"$(grep '^rxe1:1|RoCE|.*|$' <<<"$output")"
    assert_equal "$sent $received $retries" \
        "$((after[0] - before[0])) $((after[1] - before[1])) $((after[2] - before[2]))"
    # Each rank sends 2 MiB, in packets of 1 KiB.
    ((sent >= 2048 && retries >= 10))
    (($(grep '^v2|Ethernet|' <<<"$output" | cut -d '|' -f 6) >= 2 * 1048576))
    assert_contains "$(as_alice mpiacct findings -nP -j last -o Kind,Evidence)" "link-errors|rxe1:1 on n1 had $retries retries"
}
