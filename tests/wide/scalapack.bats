#!/usr/bin/env bats
# ScaLAPACK's own test programs, as Debian packages them, give the same results monitored as bare.
# Runs alone: beside a compiler, ranks that yield for each of a million messages take ten times as long.

load ../e2e/lib/common
load ../e2e/lib/probe

# Each case with its verdict, and the totals. The numbers with a point are mostly times.
results() {
    grep -E '^WALL| tests' | sed -E 's/ *[0-9]*\.[0-9]+//g'
}

# both_ways MPI RANKS PROGRAM
both_ways() {
    local suite=(/usr/lib/*/scalapack/"$1"-tests) unmonitored
    local command=(timeout 300 "mpirun.$1" -n "$2" "${suite[0]}/$3")
    cp -L "${suite[0]}"/*.dat .
    unmonitored=$("${command[@]}" | results)
    assert_contains "$unmonitored" PASSED
    assert_contains "$unmonitored" " 0 tests completed and failed"
    mpiacct run -- "${command[@]}" >output
    assert_equal "$(results <output)" "$unmonitored"
    assert_equal "$(last_job Data,Coverage)" "complete|$2/$2"
}

@test "Cholesky and inversion on Open MPI" {
    for program in xzllt xdinv; do
        echo "$program"
        both_ways openmpi 4 "$program"
    done
}

@test "LU's messages are those that Open MPI's own monitoring counts" {
    OMPI_MCA_pml_monitoring_enable=2 OMPI_MCA_pml_monitoring_enable_output=3 \
        OMPI_MCA_pml_monitoring_filename=$PWD/lu both_ways openmpi 4 xdlu
    expected=$(awk -v OFS='|' '$1 == "E" { print $2, $3, $6, $4 }' lu.*.prof | LC_ALL=C sort)
    [[ -n $expected ]]
    assert_equal "$(last peers Src,Dst,Msgs,Bytes)" "$expected"
}

# MPICH's ranks spin while they wait, so there are no more of them than cores.
@test "LU on MPICH" {
    both_ways mpich 2 xdlu
}
