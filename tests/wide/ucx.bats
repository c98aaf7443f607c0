#!/usr/bin/env bats
# The probe's rcache tests on the newest UCX. tests/rig/ucx-versions.sh alone tries every release.

load ../e2e/lib/common

@test "the rcache tests pass on conda-forge's UCX 1.22" {
    "$ROOT/tests/rig/ucx-versions.sh" 1.22.0
}
