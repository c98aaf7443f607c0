#!/usr/bin/env bats
# mpiacct import and export --prof. The parsers' details are in tests/unit/import_*.c.
# shellcheck disable=SC2154

load lib/common

DATA=$ROOT/tests/data/import

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
}

fields() {
    mpiacct "$1" -j last -n -P -o "$2" "${@:3}"
}

# Within 1.5 GiB and 60 s of processor time. A sanitizer reserves terabytes of addresses.
capped() (
    ulimit -t 60
    ldd "$TREE/bin/mpiacct" | grep -q 'lib[at]san' || ulimit -v $((1536 << 10))
    "$@"
)

# messages RANKS PEERS: each rank sends 3 messages of 100 bytes in all to each peer.
messages() {
    awk -v ranks="$1" -v peers="$2" 'BEGIN {
        for (rank = 0; rank < ranks; rank++)
            for (peer = 0; peer < peers; peer++)
                print "E", rank, peer, "100 bytes 3 msgs sent" }'
}

@test "the views serve imported .prof files" {
    run -0 mpiacct import --job-name old-run "$DATA"/ompi/enable2.*.prof
    assert_equal "$output" "Imported job L1: 4 of 4 ranks"
    assert_equal "$(fields list JobName,Coverage,Data,MPIPct,P2PMsgs,P2PBytes,OffNodeBytes -X)" \
        "old-run|4/4|complete||40|40960|"
    assert_equal "$(fields comms Comm,Members,CollCalls,O2ABytes | grep solver)" "my solver|0-3|4|3072"
    assert_equal "$(fields peers Src,Dst,Msgs,Bytes | head -n 1)" "0|1|10|10240"
    assert_equal "$(fields peers Src,Dst,Bytes,Msgs --internal | sort)" \
        "$(awk -v OFS='|' '$1 == "I" { print $2, $3, $4, $6 }' "$DATA"/ompi/enable2.*.prof | sort)"
    for view in show ops sizes ranks html; do
        run -0 mpiacct "$view" -j L1
    done
}

@test "the network tests' view serves GPCNeT and the perftests in its own units" {
    mpiacct import - <"$DATA/gpcnet/network_load_test.txt"
    assert_equal "$(fields nettest Test,Size,Units,Avg,P99,LoadedAvg,LoadedP99,ImpactAvg,ImpactP99)" \
        "ring-latency|8|usec|1.5|3|6|30|4|10
ring-bandwidth-sync|131072|MiB/s|5000|4000|2500|0|2|
allreduce|8|usec|12|14|36|70|3|5"
    mpiacct import --size 1K --test tag_bw --start 2024-05-06T07:08:09 "$DATA/ucx_perftest/1.13.1-tag_bw.txt"
    assert_equal "$(fields nettest Test,Size,Units,Avg,P99)" "tag-bandwidth|1024|MiB/s|7.27|"
    assert_equal "$(fields list Start -X)" 2024-05-06T07:08:09
}

@test "the installed ucx_perftest's output imports in each of its layouts" {
    command -v ucx_perftest >/dev/null || skip "ucx_perftest is not installed"
    echo 'one -s 64' >sizes
    for layout in '' -f -v '-b sizes' '-b sizes -v' '-b sizes -f'; do
        # shellcheck disable=SC2086
        timeout 60 ucx_perftest -l -t tag_bw -s 64 -n 100 -w 10 $layout >out.txt
        # The CSV of UCX 1.18 has nothing that tells bandwidth from latency.
        named=()
        [[ $layout != *-v ]] || named=(--test tag_bw)
        mpiacct import --size 64 "${named[@]}" out.txt
        assert_equal "$(fields nettest Test,Size,Avg)" \
            "$(tail -n 1 out.txt | tr , ' ' | awk '{ printf "tag-bandwidth|64|%.15g", $(NF - 2) }')"
    done
}

@test "one bad file leaves the database unchanged, and is named with its line" {
    mpiacct import --db jobs.db "$DATA/gpcnet/network_test.txt"
    before=$(sqlite3 jobs.db .dump)
    head -n 6 "$DATA/ompi/enable2.1.prof" | head -c -4 >cut.prof
    printf '\nrank,bytes\n0,8\n' >table.csv
    gzip -c table.csv >packed.gz
    while IFS='|' read -r file message; do
        run -1 --separate-stderr mpiacct import --db jobs.db "$DATA/ompi/enable2.0.prof" "$file"
        assert_equal "$output" ""
        assert_contains "$stderr" "$message"
    done <<'END'
cut.prof|cut.prof:6: the line is cut off
table.csv|table.csv:2: this is not the output of
packed.gz|packed.gz:1: this is not plain text
absent|cannot read absent: No such file
.|. is a directory
END
    assert_equal "$(sqlite3 jobs.db .dump)" "$before"
    run -1 mpiacct import --db new.db cut.prof
    [[ ! -e new.db ]]
}

@test "a mistake on the command line is explained" {
    while IFS='|' read -r line message; do
        # shellcheck disable=SC2086
        run -2 mpiacct $line
        assert_contains "$output" "$message"
    done <<'END'
import|import needs files
import --size big f|--size takes bytes
import --test fast f|--test takes tag-latency
import --start 2999-01-01 f|--start takes a time from 1970 to now
export|either --prof or --postgres
export --postgres=dbname=x -j 1|takes no filter
END
}

@test "import uses the caller's own database where the site's is a server's" {
    echo Server=127.0.0.1:1 >site.conf
    run -0 --separate-stderr mpiacct import --conf site.conf "$DATA"/ompi/enable2.*.prof
    assert_contains "$stderr" "goes into your own"
    assert_equal "$(fields list P2PBytes -X --conf site.conf --local)" 40960
}

# Every line but the headings, without histograms; each class after its communicator.
figures_of() {
    awk -F '\t' '$1 == "D" { comm = $0 } /^(O2A|A2O|A2A)/ { print comm, $0 }
        /^[EISRC]\t/ { print $1, $2, $3, $4, $5 }' "$@" | sort
}

@test "export gives back the figures that were imported" {
    for level in 2 1; do
        mpiacct import "$DATA/ompi/enable$level".*.prof
        mpiacct export --prof -j last --output run
        assert_equal "$(echo run.*)" "run.0.prof run.1.prof run.2.prof run.3.prof"
        assert_equal "$(figures_of run.*.prof)" "$(figures_of "$DATA/ompi/enable$level".*.prof)"
        assert_equal "$(mpiacct export --prof -j last)" "$(cat run.*.prof)"
    done
    run -1 mpiacct export --prof -j last --output absent/run
    assert_contains "$output" "cannot write absent/run.0.prof"
}

@test "export counts a get on both lines, and keeps a name on one" {
    printf '%s\n' '# POINT TO POINT' '# OSC' 'S 0 0 8 bytes 1 msgs sent' 'S 0 1 0 bytes 2 msgs sent' \
        'R 0 1 64 bytes 2 msgs sent' '# COLLECTIVES' 'D a' 'b procs: 0,1' 'O2A 0 4 bytes 1 msgs sent' \
        'A2O 0 0 bytes 0 msgs sent' 'A2A 0 0 bytes 0 msgs sent' >in.prof
    mpiacct import in.prof
    assert_equal "$(mpiacct export --prof -j last | tr '\t' ' ' | head -n 11)" \
        "$(sed -z 's/D a\nb/D a?b/' in.prof; echo 'D MPI_COMM_SELF procs: 0')"
}

@test "input at the limits imports within bounded memory and time" {
    messages 100000 20 | capped mpiacct import -
    assert_equal "$(fields list Ranks,P2PMsgs,P2PBytes -X)" "100000|6000000|200000000"
}

@test "more C lines than can be kept still give the totals" {
    awk -v ranks=1025 'BEGIN {
        for (peer = 0; peer < ranks; peer++) members = members (peer ? "," : "") peer
        for (rank = 0; rank < ranks; rank++) {
            print "# POINT TO POINT\n# OSC\n# COLLECTIVES"
            for (peer = 0; peer < ranks; peer++) if (peer != rank) print "C", rank, peer, "8 bytes 1 msgs sent"
            print "D MPI_COMM_WORLD procs:", members
            print "O2A", rank, "0 bytes 0 msgs sent\nA2O", rank, "0 bytes 0 msgs sent"
            print "A2A", rank, 8 * (ranks - 1), "bytes 1 msgs sent" } }' >all.prof
    run -0 capped mpiacct import all.prof
    assert_contains "$output" "C lines are too many to keep"
    assert_equal "$(fields comms Comm,A2ABytes | grep WORLD)" "MPI_COMM_WORLD|$((1025 * 1024 * 8))"
}

# refused MESSAGE: of standard input.
refused() {
    run -1 capped mpiacct import -
    assert_contains "$output" "$1"
}

@test "input past a limit is refused within bounded memory and time" {
    refused "limit of 256 MiB" </dev/zero
    refused ":100001: the input passes the limit of 100000 ranks" < <(messages 100001 1)
    refused ":2000001: the input passes the limit of 2000000 E, I" < <(messages 1 2000001)
    classes=$(printf '\n%s 0 0 bytes 0 msgs sent' O2A A2O A2A)
    refused "limit of 250000 D lines" < <(yes "D x procs: 0$classes" | head -n 1000004)
    refused "at most 255 bytes of name" < <(printf 'D %0256d procs: 0%s\n' 0 "$classes")
    refused "limit of 10000 tables" < <(yes 'Total elapsed, bandwidth: 1ms, 1GB/s' | head -n 10001)
    [[ ! -e $XDG_DATA_HOME ]]
}
