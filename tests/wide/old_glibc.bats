#!/usr/bin/env bats
# The probe, as this machine built it, on the C libraries of RHEL 7 and 8.
# shellcheck disable=SC2154

load ../e2e/lib/common
load ../e2e/lib/probe

# counted_on VERSION: builds known_answer for that glibc, and runs it on that glibc's own loader.
counted_on() {
    command -v micromamba >/dev/null || skip "conda-forge's old C libraries need micromamba"
    [[ $(uname -m) == x86_64 ]] || skip "these builds are for x86-64"
    local mpich root
    mpich=$("$ROOT/tests/rig/conda.sh" mpich=3.4.3)
    root=$("$ROOT/tests/rig/conda.sh" --no-deps "sysroot_linux-64=$1")/x86_64-conda-linux-gnu/sysroot
    cc -w --sysroot="$root" -B"$root/usr/lib64" -L"$root/usr/lib64" -I"$mpich/include" -o known_answer \
        "$ROOT/tests/programs/known_answer.c" -L"$mpich/lib" -lmpi \
        -Wl,--disable-new-dtags,-rpath,"$root/lib64:$mpich/lib" \
        -Wl,--dynamic-linker,"$root/lib64/ld-linux-x86-64.so.2"
    run -0 env LD_PRELOAD="$SHIM" LD_TRACE_LOADED_OBJECTS=1 ./known_answer
    assert_contains "$output" "libc.so.6 => $root/"

    run -0 timeout 120 mpiacct run -- "$mpich/bin/mpiexec" -n 4 ./known_answer
    assert_equal "$output|$(last_job Data,Coverage,P2PBytes)" "|complete|4/4|4010000"
}

@test "known_answer is counted on glibc 2.17" {
    counted_on 2.17
}

@test "known_answer is counted on glibc 2.28" {
    counted_on 2.28
}
