#!/usr/bin/env bats
# mpiacct placement: its host file, and what Slurm makes of it.

load lib/common
load lib/output
load lib/cluster

setup_file() {
    export DB=$BATS_FILE_TMPDIR/jobs.db
    "$TOOLS/synthesize" "$DB" job=1 nodes=16 ranks_per_node=32
    "$TOOLS/synthesize" "$DB" job=2 nodes=2 ranks_per_node=2
    cluster_start 2
}

teardown_file() {
    cluster_stop
}

setup() {
    run mpiacct placement --db "$DB" -j 2
    [[ $output != *'needs METIS'* ]] || skip 'this build has no METIS'
    cd "$BATS_TEST_TMPDIR" || return
}

# The bytes that a synthetic job of 512 ranks sends between the nodes of a host file.
crossing_bytes() {
    awk '{ node[NR - 1] = $0 }
         END { for (rank = 0; rank < NR; rank++)
                   for (distance = 1; distance <= 64; distance *= 8)
                       links += node[rank] != node[(rank + distance) % NR]
               printf "%.0f\n", links * 2 * 1000 * 65536 }' "$1"
}

@test "a job run again with the host file has the predicted off-node bytes, and fewer than before" {
    cluster_enter
    local job=(srun --monitor --mpi=pmix -n4) app
    app=$(program known_answer.openmpi)
    login "${job[@]}" -N2 "$app"
    assert_equal "$(mpiacct -j last -XnP -o OffNodeBytes)" 4010000

    # With each column on one node, only the 10,000 bytes on the world still cross.
    assert_equal "$(mpiacct placement -j last --output hosts -nP -o OffNodeBefore,OffNodeAfter)" '4010000|10000'
    SLURM_HOSTFILE=$PWD/hosts login "${job[@]}" --distribution=arbitrary "$app"
    assert_equal "$(mpiacct -j last -XnP -o P2PBytes,OffNodeBytes)" '4010000|10000'
    assert_same "$(mpiacct ranks -j last -nP -o Node)" "$(<hosts)"
}

@test "the figures are those of the host file, which keeps 32 ranks on each node" {
    mpiacct ranks --db "$DB" -j 1 -nP -o Node >before
    run -0 --separate-stderr mpiacct placement --db "$DB" -j 1
    echo "$output" >after
    assert_same "$(sort after)" "$(sort before)"
    (($(crossing_bytes after) < $(crossing_bytes before)))
    assert_equal "$(mpiacct placement --db "$DB" -j 1 -nP -o OffNodeBefore,OffNodeAfter)" \
        "$(crossing_bytes before)|$(crossing_bytes after)"
    # shellcheck disable=SC2154
    assert_contains "$stderr" 'srun -n 512 --distribution=arbitrary'
}

@test "the figures count every pair, also where there are too many for METIS to be given all" {
    "$TOOLS/synthesize" dense.db nodes=33 ranks_per_node=32 dense=1 uneven=1 evidence=1
    mpiacct placement --db dense.db --output hosts -nP \
        -o P2PBytes,OffNodeBefore,OffNodeAfter,OffSwitchBefore,OffSwitchAfter >figures
    # Of 32 nodes to a switch, only n33 is under the second.
    assert_equal "$(<figures)" "$(mpiacct peers --db dense.db -nP -o Src,Dst,Bytes | awk -F'|' '
        NR == FNR { node[NR - 1] = $0; next }
        { all += $3
          before += $3 * (int($1 / 32) != int($2 / 32)); after += $3 * (node[$1] != node[$2])
          up_before += $3 * (($1 >= 1024) != ($2 >= 1024))
          up_after += $3 * ((node[$1] == "n33") != (node[$2] == "n33")) }
        END { printf "%.0f|%.0f|%.0f|%.0f|%.0f", all, before, after, up_before, up_after }' hosts -)"
    # The heavy pair shares a node.
    assert_equal "$(sed -n 353p hosts)" "$(sed -n 705p hosts)"
}

@test "a placement that cannot be bettered is kept" {
    run -0 --separate-stderr mpiacct placement --db "$DB" -j 2
    assert_equal "$output" $'n1\nn1\nn2\nn2'
    assert_contains "$stderr" 'found no better placement: off-node bytes stay at 250 MiB'
}

@test "--hosts names other nodes, or another number of them" {
    run -0 --separate-stderr mpiacct placement --db "$DB" -j 2 --hosts 'gpu[7-8]'
    assert_equal "$output" $'gpu7\ngpu7\ngpu8\ngpu8'
    run -0 mpiacct placement --db "$DB" -j 1 --hosts a,b,c --output hosts -nP -o OffNodeAfter
    assert_contains "$output" 'ranks in blocks on these 3 nodes'
    assert_equal "${lines[-1]}" "$(crossing_bytes hosts)"
    assert_equal "$(sort hosts | uniq -c | xargs)" '171 a 171 b 170 c'
}

@test "mistakes get a message, and leave an earlier host file alone" {
    echo kept >hosts
    run -2 mpiacct placement --db "$DB" -j 2 --output hosts --hosts 'n[1-5]'
    assert_contains "$output" '4 ranks can fill 1 to 4'
    run -2 mpiacct placement --db "$DB" -j 2 --output hosts --hosts a,a
    assert_contains "$output" 'has a twice'
    run -2 mpiacct placement --db "$DB" -j 2 --output hosts --hosts 'a,b#c'
    assert_contains "$output" 'cannot stand in a host file'
    run -3 mpiacct placement --db "$DB" -j 99 --output hosts
    assert_equal "$(<hosts)" kept
    run -1 mpiacct placement --db "$DB" -j 2 --output /dev/full
    assert_contains "$output" 'cannot write /dev/full: No space left'
    run -2 mpiacct placement --db "$DB" -j 2 --output "$DB"
    assert_contains "$output" 'is the database'
}

@test "an import, which names no nodes, needs --hosts" {
    printf 'E\t%d\t%d\t1000 bytes\t1 msgs sent\n' 0 2 1 3 2 0 3 1 >old.prof
    mpiacct import --db import.db old.prof
    run -3 mpiacct placement --db import.db
    assert_contains "$output" 'name the nodes with --hosts'
    run -0 --separate-stderr mpiacct placement --db import.db --hosts a,b -nP -o OffNodeBefore,OffNodeAfter
    assert_equal "$output" '4000|0'
}
