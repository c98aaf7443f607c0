#!/usr/bin/env bats
# The probe's rcache tests on the newest UCX. tests/rig/ucx-versions.sh alone tries every release.

load ../e2e/lib/common
load ../e2e/lib/cluster
load ../e2e/lib/rcache

teardown() {
    cluster_stop
}

@test "the rcache tests pass on conda-forge's UCX 1.22" {
    "$ROOT/tests/rig/ucx-versions.sh" 1.22.0
}

@test "rcache_churn thrashes under a limit of 8 regions" {
    need_root
    use_conda_ucx 1.22.0
    cluster_start 2
    UCX_TLS=self,tcp UCX_RCACHE_MAX_REGIONS=8 login srun --monitor --mpi=pmix -N2 -n2 \
        "$(program rcache_churn.openmpi)"
    assert_equal "$(rcache Cache,Regions,PeakRegions,Hits,Misses,Evictions --rank 0)" \
        "ucp_rcache|8|9|0|96|88"
    assert_equal "$(rcache HitsApproximate --rank 0)" 1
    assert_contains "$(mpiacct show)" "is thrashing"
}
