#!/usr/bin/env bats
# Regions that a program names, and what ops says beyond its sums.
# shellcheck disable=SC2154

load lib/common
load lib/probe

COUNTS=Region,Calls,P2PMsgs,P2PBytes,CollBytes

# region NAME FIELDS
region() {
    last regions "Region,$2" 2>/dev/null | sed -n "s/^$1|//p"
}

# near ACTUAL EXPECTED TOLERANCE
near() {
    holds "$1 >= $2 - $3 && $1 <= $2 + $3"
}

nested() {
    monitor "$mpi" 2 regions nested >measured
    # Each rank has 5 rounds of 2,000 messages of 10 B, a reduction of 8 B, and a message of 100 B.
    assert_equal "$(last regions $COUNTS,Unended,Unbegun)" "halo|10|20000|200000|0|0|0
main|2|20010|201000|80|0|0
solve|10|20000|200000|80|0|0
uneven|2|0|0|0|0|0"
    # "main" is begun before MPI_Init and ended after MPI_Finalize, yet has the time of neither.
    holds "$(region main Time) <= $(last_job RankTime) + 1e-6"
    holds "$(region main Time) >= $(region solve Time) + $(region uneven Time)"

    read -r worked waited most longest least_wait most_wait < <(awk '
        { worked += $1; waited += $2; if ($1 > most) most = $1; if ($1 + $2 > longest) longest = $1 + $2
          if (NR == 1 || $2 < least) least = $2; if ($2 > wait) wait = $2 }
        END { print worked, waited, most, longest, least, wait }' measured)
    IFS='|' read -r time mpi_time parallel balance communication busiest \
        < <(region uneven Time,MPITime,ParallelEff,LoadBalance,CommEff,BusiestRank)
    near "$time" "$worked + $waited" 0.05
    near "$mpi_time" "$waited" 0.05
    near "$balance" "100 * $worked / 2 / $most" 5
    near "$communication" "100 * $most / $longest" 5
    near "$parallel" "$balance * $communication / 100" 0.001
    assert_equal "$busiest" 1

    IFS='|' read -r _ least most rank longest \
        < <(last ops Op,MinRankTime,MaxRankTime,MaxRank,LongestCall --by=op | grep Barrier)
    near "$least" "$least_wait" 0.05
    near "$most" "$most_wait" 0.05
    assert_equal "$rank|$longest" "0|$most"
    assert_equal "$(last ops Rank,Op,Calls,SentBytes --by=rank | grep -v Barrier | xargs)" \
        "0|MPI_Allreduce|5|40 0|MPI_Sendrecv|10005|100500 1|MPI_Allreduce|5|40 1|MPI_Sendrecv|10005|100500"
}

@test "nested regions have exact counts and the efficiencies that the program timed; ops has the spread" {
    under_each_mpi nested
    assert_equal "$(mpiacct regions -j L1,L2 -nP -o Region,Ranks,P2PMsgs | grep halo)" "halo|4|40000"
    assert_contains "$(mpiacct html -j last)" '["uneven",2,2,'
}

@test "unbalanced, unnamed and countless regions are reported, and leave the rest right" {
    monitor openmpi 2 regions careless
    fields=Calls,P2PMsgs,Unended,Unbegun
    assert_equal "$(region stray $fields)" "0|0|0|2"
    assert_equal "$(region '(unnamed)' $fields)" "2|2|0|0"
    assert_equal "$(region crossed $fields) $(region recursive $fields)" "2|4|0|0 4|6|0|0"
    assert_equal "$(region worker $fields)" "6|0|6|0"
    assert_equal "$(region open $fields)" "2000000|40000|2000000|0"
    # Six names came before the 20,000 long ones, and a thread has room for 1,000.
    assert_equal "$(region '(other)' $fields)" "38012|38012|0|0"
    assert_equal "$(last regions Region,Calls | grep -c '^000.*|2$')" 994
    assert_equal "$(last_job Data,P2PMsgs)" "complete|40008"
    [[ -n $(region open LoadBalance) ]]

    run -0 --separate-stderr mpiacct regions
    assert_contains "$stderr" 'region "open" was begun and not ended, as were 1 more'
    assert_contains "$stderr" 'region "stray" was ended without being begun'
    assert_contains "$stderr" "too many regions"
    assert_contains "$stderr" "without a name"
}

@test "regions that pass the memory cap after MPI_Finalize do not cost the rank" {
    mpiacct run -- env MPIACCT_PROBE_MEMORY=400000 "$PROGRAMS/regions.mpich" late
    assert_equal "$(last_job Data,P2PMsgs)" "complete|1"
}

@test "a killed rank's open regions last to its end" {
    run ! monitor openmpi 2 regions killed
    assert_equal "$(last regions Region,P2PMsgs,Unended 2>/dev/null | xargs)" "last|8|2 main|10|2"
}

@test "MPI_Pcontrol names a region only on request" {
    monitor mpich 2 regions pcontrol
    assert_equal "$(last regions Region)" main
    mpiacct run --monitor=pcontrol,p2p -- mpirun.mpich -n 2 "$PROGRAMS/regions.mpich" pcontrol
    assert_equal "$(last regions $COUNTS | xargs)" "ipm|2|6|6| main|2|8|8|"
}

@test "Fortran and Python name regions too, and all three run unmonitored" {
    expected="inner|6|6|240|0 outer|2|8|320|0"
    for mpi in $MPIS; do
        monitor "$mpi" 2 regions-fortran
        assert_equal "$(last regions $COUNTS | xargs)" "$expected"
    done
    export PYTHONPATH=$TREE/share/mpiacct/python PYTHONDONTWRITEBYTECODE=1
    mpiacct run -- mpirun.openmpi -n 2 /usr/bin/python3 "$ROOT/tests/bindings/regions.py"
    assert_equal "$(last regions $COUNTS | xargs)" "$expected"

    mpirun.openmpi -n 1 /usr/bin/python3 "$ROOT/tests/bindings/regions.py"
    bare 1 regions-fortran
    bare 1 regions pcontrol
}

file_bytes() {
    monitor "$mpi" 2 file_io
    assert_equal "$(last ops Op,SentBytes,RecvBytes,ReadBytes,WrittenBytes | grep _all | xargs)" \
        "MPI_File_read_at_all|0|0|8000|0 MPI_File_write_all|0|0|0|8000"
}

@test "MPI-IO's bytes have fields of their own, and a job without regions says how to get some" {
    under_each_mpi file_bytes
    run -3 mpiacct regions
    assert_contains "$output" "has no regions; a program names them with mpiacct_region_begin"
}
