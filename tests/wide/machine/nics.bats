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

# Prints what each of the new devices has sent, received and retried so far.
kernel_counts() {
    guest cat /sys/class/infiniband/rxe{1,2}/ports/1/hw_counters/{sent_pkts,rcvd_pkts,completer_retry_err} | xargs
}

@test "nics has soft-RoCE's packets, its retries under loss, and its bytes once" {
    local counts
    make_devices
    guest tc qdisc add dev v1 root netem loss 3%
    # A lost write is noticed at once, and a lost read only after the timeout, which is 1 s by default.
    as_alice "${VERBS[@]}" UCX_RNDV_SCHEME=put_zcopy UCX_RC_TIMEOUT=200ms \
        srun --monitor --mpi=pmix -n2 sh -c \
        'UCX_NET_DEVICES=rxe$((SLURM_PROCID + 1)):1 exec "$@"' sh \
        "$(shared "$PROGRAMS/evidence.openmpi")" reduce 2 1048576
    read -ra counts <<<"$(kernel_counts)"

    run -0 as_alice mpiacct nics -nP -o Device,SentPackets,RecvPackets,Retries,SentBytes
    echo "$output"
    assert_contains "$output" "rxe1:1|${counts[0]}|${counts[1]}|${counts[2]}|"$'\n'
    assert_contains "$output"$'\n' "rxe2:1|${counts[3]}|${counts[4]}|${counts[5]}|"$'\n'
    # Each rank sends 2 MiB in packets of 1 KiB.
    ((counts[0] >= 2048 && counts[3] >= 2048 && counts[2] + counts[5] >= 10))
    (($(grep '^v2|' <<<"$output" | cut -d '|' -f 5) >= 2 * 1048576))
    assert_contains "$(as_alice mpiacct findings -nP -j last -o Kind,Title)" \
        "link-errors|RDMA packets had to be sent again"
}
