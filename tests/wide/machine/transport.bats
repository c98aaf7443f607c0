#!/usr/bin/env bats
# Transport on a node that has an RDMA device, which a job may use or leave idle.

load ../../e2e/lib/common
load guest

# transport_with NAME=VALUE...: of two ranks that each reduce 2 MiB.
transport_with() {
    as_alice "$@" srun --monitor --mpi=pmix -n2 "$(shared "$PROGRAMS/evidence.openmpi")" reduce 2 1048576 >&2
    as_alice mpiacct -XnP -j last -o Transport
}

@test "Transport tells verbs from TCP and from shared memory" {
    assert_equal "$(transport_with "${VERBS[@]}")" rdma
    assert_equal "$(transport_with "${VERBS[@]}" UCX_TLS=tcp,self UCX_NET_DEVICES=d0)" tcp
    assert_equal "$(transport_with "${VERBS[@]}" UCX_TLS=rc_verbs,ud_verbs,sm,self)" shm
}
