#!/usr/bin/env bats
# The probe beside Open MPI's own monitoring, whose files give the expected figures.

load lib/common
load lib/cluster

setup_file() {
    cluster_start
}

teardown_file() {
    cluster_stop
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# stock_monitoring PREFIX COMMAND...
stock_monitoring() {
    OMPI_MCA_pml_monitoring_enable=2 OMPI_MCA_pml_monitoring_enable_output=3 \
        OMPI_MCA_pml_monitoring_filename=$1 "${@:2}"
}

internal_lines() {
    awk -v OFS='|' '$1 == "I" { print $2, $3, $4, $6 }' "$@" | sort
}

# assert_internal_peers FILES MPIACCT...
assert_internal_peers() {
    local expected
    expected=$(internal_lines "$1".*.prof)
    (($(wc -l <<<"$expected") >= 8))
    assert_equal "$("${@:2}" peers --internal -j last -n -P -o Src,Dst,Bytes,Msgs | sort)" "$expected"
}

class_sums() {
    awk -F '\t' '$1 == "D" { name = $2; names[name] } /^(O2A|A2O|A2A)/ { sum[name, $1] += $3 }
        END { for (name in names) print name "|" sum[name, "O2A"] "|" sum[name, "A2O"] "|" sum[name, "A2A"] }' "$@"
}

@test "O2A, A2O and A2A bytes are Open MPI's, except where it is wrong" {
    use_own_database
    stock_monitoring "$PWD/stock" monitor openmpi 4 ompi_classes
    mpiacct comms -j last -n -P -o Comm,O2ABytes,A2OBytes,A2ABytes | grep -E '^[A-Z][a-z]' | sort >ours
    # Open MPI also counts the Gatherv and the Bcast with which it may carry out an Allgatherv.
    class_sums stock.*.prof | grep -E '^[A-Z][a-z]' | sed -E 's/^(Allgatherv)\|[0-9]+\|[0-9]+/\1|0|0/' |
        sort >theirs
    wrong='^I?(scatterv|scan|exscan)\|'
    assert_equal "$(grep -Eivc "$wrong" theirs)" 38
    assert_equal "$(grep -Eiv "$wrong" ours)" "$(grep -Eiv "$wrong" theirs)"
    # The root scatters 10, 12 and 13 ints to the others; 6 pairs of ranks pass 10 ints in a scan.
    assert_equal "$(grep -Ei "$wrong" ours | cut -d '|' -f 2- | sort | uniq -c | xargs)" \
        "4 0|0|240 2 140|0|0"
}

@test "export --prof writes a monitored job, which Open MPI's script and import read" {
    use_own_database
    monitor openmpi 4 known_answer
    mpiacct export --prof -j last >all.prof
    # The messages of 10,000 bytes are in bin 14, and those of 100 in bin 7.
    assert_equal "$(awk '$1 == "E" && $2 == 0 { print $3, $4, $6, split($9, bins, ","), bins[8], bins[15] }' all.prof)" \
        "2 1000000 100 66 0 100
3 10000 100 66 100 0"
    mpiacct import all.prof
    assert_equal "$(mpiacct -X -j last -n -P -o Coverage,P2PMsgs,P2PBytes)" "4/4|500|4010000"
    assert_equal "$(mpiacct comms -j last -n -P -o Comm,Members,CollCalls,O2ABytes,A2ABytes | grep -E '^(row|MPI_COMM_W)' | sort)" \
        "MPI_COMM_WORLD|0-3|4|3072|0
row|0-1|200|0|200000
row|2-3|200|0|200000"
    command -v profile2mat >/dev/null || skip "the rest needs profile2mat, which Open MPI 5 does not ship"
    profile2mat all.prof
    assert_equal "$(head -n 1 all_size_external.mat)" "0 0 1000000 5000 "
}

@test "export --prof asks which run is meant" {
    use_own_database
    program=$PROGRAMS/ompi_classes.openmpi
    timeout 120 mpiacct run -- sh -c "mpirun.openmpi -n 3 $program && mpirun.openmpi -n 4 $program"
    run -2 mpiacct export --prof -j last
    assert_contains "$output" "--world"
    assert_equal "$(mpiacct export --prof -j last --world 1 | grep -c '^# OSC')" 3
    assert_equal "$(mpiacct export --prof -j last --world 2 | grep -c '^# OSC')" 4
}

@test "run --monitor=ompi adds the library's messages, also with the pml pinned in a file" {
    use_own_database
    command=(mpirun.openmpi -n 4 "$PROGRAMS/ompi_classes.openmpi")
    stock_monitoring "$PWD/stock" timeout 120 "${command[@]}"
    mkdir .openmpi
    echo 'pml = ob1' >.openmpi/mca-params.conf
    HOME=$PWD timeout 120 mpiacct run --monitor=ompi -- "${command[@]}"
    assert_internal_peers stock mpiacct
}

@test "srun --monitor=ompi adds them on every node, and changes no total" {
    cluster_enter
    tasks=(--mpi=pmix -N "$CLUSTER_NODES" -n 4 --overcommit "$(program known_answer.openmpi)")
    login srun --monitor=ompi "${tasks[@]}"
    assert_equal "$(login mpiacct -X -j last -n -P -o Coverage,Data,Reason,P2PMsgs,P2PBytes,CollBytes)" \
        "4/4|complete||500|4010000|401024"
    # Each Allreduce passes 1,000 bytes from rank 3 to rank 2.
    (($(login mpiacct peers --internal -j last -n -P -o Src,Dst,Bytes | sed -n 's/^3|2|//p') >= 100000))
}

@test "srun --monitor=ompi works with the pml pinned to UCX" {
    cluster_enter
    export OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
    tasks=(--mpi=pmix -N "$CLUSTER_NODES" -n 4 --overcommit "$(program known_answer.openmpi)")
    OMPI_MCA_pml=ucx,monitoring stock_monitoring "$PWD/ucx" login srun "${tasks[@]}"
    OMPI_MCA_pml=ucx login srun --monitor=ompi "${tasks[@]}"
    assert_internal_peers ucx login mpiacct
}

@test "mpirun under sbatch --monitor=ompi records them in both of its steps" {
    cluster_enter
    script="mpirun.openmpi -n 4 --map-by node $(program ompi_classes.openmpi)"
    job=(sbatch --wait -N "$CLUSTER_NODES" --output batch.out --wrap "$script")
    stock_monitoring "$PWD/batch" login "${job[@]}"
    login "${job[@]}" --monitor=ompi
    wait_for_jobs
    assert_equal "$(cat batch.out)" ""
    assert_internal_peers batch login mpiacct
}

@test "a user who may not write the site's database imports into their own" {
    need_root
    cluster_enter
    run -0 as_user alice mpiacct import - <"$ROOT/tests/data/import/ompi/enable2.0.prof"
    assert_contains "$output" "goes into your own"
    assert_equal "$(as_user alice mpiacct -X -j last -n -P -o JobID,User,P2PBytes)" "L1|alice|10240"
    echo "Server=127.0.0.1:1" >server.conf
    run -0 as_user alice mpiacct import --conf "$PWD/server.conf" \
        - <"$ROOT/tests/data/import/ompi/enable2.0.prof"
    assert_contains "$output" "Server is set"
}
