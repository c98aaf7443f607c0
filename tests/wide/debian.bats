#!/usr/bin/env bats
# Debian 13, in a root of its own: Slurm 24.11, Open MPI 5, UCX 1.18 and gcc 14.

load ../e2e/lib/common

setup() {
    ((EUID == 0)) || skip "entering another Debian needs root"
}

# Optimising would treble the time to build. "make test-release" builds there as a user does.
on_debian_13() {
    "$ROOT/tests/rig/debian.sh" 13 env CFLAGS='-Og -g1' "$@" 3>&-
}

@test "make demo sets itself up, and shows LAMMPS's traffic and registration caches" {
    run -0 on_debian_13 make demo
    assert_contains "$output" "4 ranks on 2 nodes, Open MPI 5."
    grep -qE '^1 +4 +8448 +120264288 ' <<<"$output"
    grep -qE '^ +UCX rcache +peak [1-9][0-9]* regions' <<<"$output"
}

@test "the Slurm and probe tests pass" {
    on_debian_13 tests/setup.sh build optional slurm slurm-accounting demo test
    # With a network of loopback alone, since Open MPI 5's mpirun listens on whatever there is.
    run on_debian_13 unshare --net sh -c 'ip link set lo up && exec "$@"' sh \
        make -j2 run-test \
        TESTS='launchers slurm slurm_site rcache_slurm probe_counts probe_harmless probe_shim'
    grep -E '^[0-9]+ (passed|skipped)|# skip' <<<"$output" | sort -u | sed 's/^/# Debian 13: /' >&3
    # The build and the passed tests would bury a failure.
    output=$(grep -vE '^(  [A-Z]+ +[^ ]+$|ok )' <<<"$output")
    assert_equal "$status" 0
}
