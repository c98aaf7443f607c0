#!/usr/bin/env bats
# The views and their formats, on synthetic jobs whose figures follow from arithmetic: see
# tests/support/synthetic.h. Job 100 has 128 ranks on 2 nodes, each with 4 halo partners.

load lib/common
load lib/output
load lib/daemon

HOSTILE=$'=1+"<b>a|b,c;d\ne\r\e[31m\xc2\x9b\xe2\x80\xae\xff\\x7c'

synthesize() {
    "$TOOLS/synthesize" "$XDG_DATA_HOME/mpiacct/mpiacct.db" "$@"
}

setup_file() {
    use_own_database
    export TZ=UTC
    unset SLURM_TIME_FORMAT
    synthesize job=100 start=1700000000 name=first account=physics partition=batch
    synthesize job=101 start=1700003600 name=second account=biology partition=gpu nodes=3
    synthesize job=101 start=1700003600 name=second account=biology partition=gpu nodes=3 step=1
    synthesize job=102 start=1700007200 uid=4242 user=other
    synthesize job=103 start=1700010800 nodes=1 ranks_per_node=4 \
        name="$HOSTILE" halo_name="$HOSTILE" app="$HOSTILE"
    synthesize job=104 start=1700014400 nodes=40
}

teardown() {
    daemon_stop
    site_stop
}

ids() {
    mpiacct -nP -o JobID "$@" | xargs
}

# refused STATUS MESSAGE ARGUMENT...
refused() {
    run "-$1" --separate-stderr mpiacct "${@:3}"
    assert_equal "$output" ""
    # shellcheck disable=SC2154
    assert_contains "$stderr" "$2"
}

@test "the list has exact totals, and a job sums its steps" {
    assert_equal "$(mpiacct -j 100 -nXP -o Coverage,Data,P2PMsgs,P2PBytes,OffNodeBytes,CollBytes)" \
        "128/128|complete|512000|$((512000 * 65536))|$((36000 * 65536))|$((128000 * (8 + 32768) + 4096))"
    assert_equal "$(mpiacct -j 101 -nP -o JobID,Ranks,P2PMsgs | xargs)" \
        "101|384|2304000 101.0|192|1152000 101.1|192|1152000"
}

@test "comms, ops and sizes give the figures that were sent" {
    assert_equal "$(mpiacct comms -j 100 -nP -o Comm,Members,P2PMsgs,CollCalls,A2ABytes | head -3 | xargs)" \
        "MPI_COMM_WORLD|0-127|0|128128|$((128000 * 8 * 127)) halo|0-127|512000|0|0 row|0-31|0|32000|$((32000 * 31 * 1024))"
    assert_equal "$(mpiacct comms -j 100 -nP --fold -o Comm,Size,Count,CollCalls | tail -1)" "row|32|4|128000"
    assert_equal "$(mpiacct ops -j 100 -nP --comm=row --fold -o Op,Calls,SentBytes)" \
        "MPI_Alltoall|128000|$((128000 * 32768))"
    assert_equal "$(mpiacct ops -j 101 -nP --by=op -o Op,Calls | grep Bcast)" "MPI_Bcast|384"
    assert_equal "$(mpiacct sizes -j 100 -nP --comm=halo)" "p2p|65536|131071|512000|100"
}

@test "peers and ranks give the figures that were sent" {
    assert_equal "$(mpiacct peers -j 100 -nP --rank=0 -o Src,Dst | xargs)" \
        "0|1 0|8 0|120 0|127 1|0 8|0 120|0 127|0"
    assert_equal "$(mpiacct peers -j 100 -nP --by=node -o Src,Dst,Msgs | xargs)" \
        "n1|n1|238000 n1|n2|18000 n2|n1|18000 n2|n2|238000"
    assert_equal "$(mpiacct ranks -j 100 -nP -o Rank,Node,State,P2PBytes | tail -1)" \
        "127|n2|finalized|$((4000 * 65536))"
}

@test "filters choose jobs, and a report without any takes the last" {
    assert_silent ids
    assert_equal "$(ids -X -S 2023-11-14T23:00 -E 11/15/23-00:00 -a)" "101"
    assert_equal "$(ids -X -S 2023-01-01 -A PHYSICS,x -u 4242)" "102"
    assert_equal "$(ids -X -S 2023-01-01 -r gpu -q normal -M test)" "101"
    assert_equal "$(ids -X -S 2023-01-01 --name=first,second -N 'n[3-5]')" "101"
    assert_equal "$(ids -j 101.1 -j 100)" "100 100.0 101.1"
    assert_equal "$(ids -X -j last)" "104"
    assert_equal "$(mpiacct comms -nP -o JobID | sort -u)" "104.0"
}

@test "-o takes widths, any letter case, the start of a name, and ALL" {
    assert_equal "$(mpiacct -j 100 -X -o 'JOBID%6,jobname%-4,p2pb')" \
        $' JobID JobN P2PBytes\n------ ---- --------\n   100 fir+    31.2G'
    assert_same "$(mpiacct -j 100 -XP -o all | head -1 | tr '|' '\n')" \
        "$(mpiacct -e | awk '/^  [A-Z]/ { print $1 }')"
    assert_equal "$(mpiacct -j 100 -Xbp --delimiter=:: | xargs)" \
        'JobID::State::ExitCode:: 100::COMPLETED::0:0::'
}

@test "units, MPIACCT_FORMAT and SLURM_TIME_FORMAT are obeyed" {
    assert_equal "$(mpiacct -j 100 -nX -o P2PBytes --units=M)" "32000.00M"
    assert_equal "$(mpiacct -j 100 -nX -o P2PBytes --noconvert)" "33554432000"
    assert_equal "$(mpiacct -j 100 -nXP -o P2PBytes,Elapsed --units=M)" "33554432000|600"
    assert_equal "$(MPIACCT_FORMAT=jobid,start mpiacct -j 100 -nXP)" "100|2023-11-14T22:13:20"
    assert_equal "$(SLURM_TIME_FORMAT=%s mpiacct -j 100 -nXP -o Start)" "1700000000"
}

@test "default tables and help fit 80 columns" {
    for job in 100 101 103 104; do
        for command in list show comms "comms --fold" ops "ops --by=rank" sizes "sizes --by=comm" ranks peers; do
            # shellcheck disable=SC2086
            assert_fits "$(mpiacct $command -j $job)" 80
        done
    done
    assert_fits "$(mpiacct diff 103 104)" 80
    assert_fits "$(mpiacct show -j 104)" 80 24
    for command in list show comms ops peers sizes ranks diff; do
        assert_fits "$(mpiacct $command --help)" 80
    done
}

@test "a long table shows its top rows and sums the rest, but never for a script" {
    run -0 --separate-stderr mpiacct ranks -j 104 -n -o Rank,P2PMsgs --noconvert
    assert_equal "${#lines[@]}" 21
    assert_equal "$(xargs <<<"${lines[20]}")" "(2540 more) $((2540 * 6000))"
    assert_contains "$stderr" "--top=all"
    assert_equal "$(mpiacct ranks -j 104 -n --top=all | wc -l)" 2560
    assert_equal "$(mpiacct ranks -j 104 -nP | wc -l)" 2560
    assert_same "$(mpiacct ranks -j 104 -nP -o MPITime --sort=-MPITime --top=7)" \
        "$(mpiacct ranks -j 104 -nP -o MPITime | LC_ALL=C sort -gr | head -7)"
}

@test "a hostile name stays one inert field in every format" {
    for command in "list -X -o JobName,JobID" "comms -o Comm,JobID --sort=-P2PMsgs --top=1"; do
        # shellcheck disable=SC2086
        set -- mpiacct $command -j 103
        "$@" --json | python3 -c '
import json, sys
[row] = json.load(sys.stdin)
assert list(row.values())[0] == "=1+\"<b>a|b,c;d\ne\r\x1b[31m\x9b\u202e?\\x7c", row'
        "$@" --csv -n | python3 -c '
import csv, sys
[[name, job]] = csv.reader(sys.stdin)
assert name.startswith("\x27=1+\"<b>a|b,c;d") and name.isprintable(), name'
        assert_equal "$("$@" -nP | cut -d'|' -f1)" \
            '=1+"<b>a\x7cb,c;d\x0ae\x0d\x1b[31m\xc2\x9b\xe2\x80\xae?\x5cx7c'
    done
    for command in "-l -j 103" "show -j 103" "show --summary -j 103" "ops -l -j 103" "diff 100 103" \
        "diff 100 103 --json"; do
        # shellcheck disable=SC2086
        assert_ascii "$(mpiacct $command)"
    done
    assert_equal "$(mpiacct -nXP -j 103 -o JobName,JobID --delimiter=cc | awk -Fcc '{ print $2 }')" 103
    assert_equal "$(mpiacct -n -l -j 103 | wc -l)" 2
}

@test "a view piped into head ends quietly, and a full disk does not" {
    for signal in --default-signal=PIPE --ignore-signal=PIPE; do
        for format in -P --json --top=all; do
            run -0 --separate-stderr bash -c "env $signal mpiacct peers -j 104 $format | head -1"
            assert_equal "$stderr" ""
        done
    done
    run -1 bash -c 'mpiacct peers -j 104 -P >/dev/full'
    assert_contains "$output" "cannot write the output"
}

@test "a mistake has its exit code and names the way out" {
    refused 2 'unknown field "Bites"; --helpformat' comms -j 100 -o Bites
    refused 2 'write -j 100' show 100
    refused 2 'is not a job id' -j 100.x
    refused 2 'now-2days' -S never
    refused 2 'TIMEOUT (TO)' -s late
    refused 2 '--help lists the commands' coms
    refused 2 'rank|node' peers --by=socket
    refused 2 'two jobs' diff 100
    refused 3 'job 99 is not recorded' comms -j 99
    refused 3 'lists the names' ops -j 100 --comm=nothing
    refused 3 '--monitor=ompi' peers -j 100 --internal -nP
    refused 1 'No such file' --db "$BATS_TEST_TMPDIR/missing.db"
    run -0 --separate-stderr mpiacct -j 99 --json
    assert_equal "$(tr -d '\n' <<<"$output")" "[]"
}

@test "diff gives the change of each total, communicator and operation" {
    assert_equal "$(mpiacct diff 100 101.0 -nP --by=job -o Item,A,B,ChangePct | grep -E '^(NodeList|P2PMsgs)' | xargs)" \
        "NodeList|n[1-2]|n[1-3]| P2PMsgs|512000|1152000|125"
    assert_equal "$(mpiacct diff 100 101.0 -nP -o Comm,Op,CallsA,CallsB,BytesDiff | grep Isend)" \
        "halo|MPI_Isend|512000|1152000|$((640000 * 65536))"
    assert_equal "$(mpiacct diff 100 103 -nP --by=comm -o Comm,BytesB,BytesDiff | grep ^halo)" \
        "halo|0|-$((512000 * 65536))"
}

@test "diff compares two network tests, and no test with a job" {
    local db=$BATS_TEST_TMPDIR/tests.db file=$ROOT/tests/data/import/ucx_perftest/1.13.1-tag_lat.txt
    mpiacct import --db "$db" "$file"
    # The same run, at twice the latency.
    awk '$1 == "Final:" { $3 *= 2; $4 *= 2; $5 *= 2; $6 /= 2; $7 /= 2; $8 = int($8 / 2); $9 = int($9 / 2) } 1' \
        "$file" >"$BATS_TEST_TMPDIR/slower.txt"
    mpiacct import --db "$db" "$BATS_TEST_TMPDIR/slower.txt"
    "$TOOLS/synthesize" "$db"
    assert_equal "$(mpiacct diff --db "$db" L1 L2 -nP -o Test,Units,Slowdown)" "tag-latency|usec|2"
    refused 3 "it is a network test" diff --db "$db" L1 100
}

@test "show sums the communicators of many steps by name" {
    local db=$BATS_TEST_TMPDIR/steps.db
    "$TOOLS/synthesize" "$db" steps=20 nodes=1 ranks_per_node=4
    # 20 steps x 4 ranks x 2 partners x 1,000 messages, of 64 KiB.
    assert_equal "$(mpiacct show -j 100 --db "$db" | awk '$1 == "halo" { print $2, $3, $4, $5 }')" "4 20 160000 9.8G"
}

@test "every view is the same through the daemon as on its file" {
    site_start
    install -D "$XDG_DATA_HOME/mpiacct/mpiacct.db" "$SITE_DB"
    daemon_start
    for command in "list -j 100,101,103" {show,comms,ops,"ops --by=rank",sizes,ranks,peers,"peers --by=node"}" -j 101,103" \
        "diff 100 103"; do
        for format in "" --json; do
            # shellcheck disable=SC2086
            assert_same "$(mpiacct $command $format)" "$(mpiacct $command $format --db "$SITE_DB")"
        done
    done
}

@test "-j last and local ids find the newer job, at the site or in one's own database" {
    use_own_database
    export MPIACCT_CONF=$BATS_TEST_TMPDIR/site.conf
    echo "Database=$BATS_TEST_TMPDIR/site.db" >"$MPIACCT_CONF"
    "$TOOLS/synthesize" "$BATS_TEST_TMPDIR/site.db" job=7 nodes=1
    mpiacct run --local -- true
    assert_equal "$(ids -X -j last) $(ids -X -j L1) $(ids -X)" "L1 L1 7"
    "$TOOLS/synthesize" "$BATS_TEST_TMPDIR/site.db" job=8 nodes=1
    assert_equal "$(ids -X -j last) $(ids -X -j last --local)" "8 L1"
    refused 3 "job L1 has no MPI data" comms -j L1
}

@test "names that were shortened before sacct's other options came mean the same" {
    assert_same "$(mpiacct --ver)" "$(mpiacct --version)"
    assert_same "$(mpiacct -j 101 --f JobID,Ela,All --t 1 --us "$EUID" --con /dev/null -P 2>&1)" \
        "$(mpiacct -j 101 --format JobID,Elapsed,ALL --top 1 --user "$EUID" --conf /dev/null -P)"
    assert_equal "$(mpiacct -j 100 -P -o A,C,E,M,N,P,R,S,Co,Res | head -1)" \
        "Account|Cluster|ExitCode|MPITime|NNodes|Partition|Restarts|State|Coverage|Restarts"
    assert_same "$(mpiacct timeline -j 100 --b)" "$(mpiacct timeline -j 100 --brief)"
}

@test "show --document holds each line of the screen, and the figures behind them" {
    local screen document line
    screen=$(mpiacct show -j 101 | tr -s ' \n' ' ') document=$(mpiacct show -j 101 --document)
    while read -r line; do
        assert_contains "$screen" "$line"
    done < <(jq -r '.Heading, (.Lines | to_entries[] | "\(.key) \(.value)"), .Findings[].Title' <<<"$document")
    assert_equal "$(jq -r '.Lines | keys_unsorted[]' <<<"$document")" \
        "$(mpiacct show -j 101 | sed -n '2,/^$/s/^  \([^ ].\{11\}\).*/\1/p' | sed 's/ *$//')"
    assert_equal "$(jq -c '[.Totals.Ranks, .Totals.P2PMsgs, (.Comms | map(.P2PMsgs) | add), .Sizes[0],
        (.Ops[] | select(.Op == "MPI_Bcast").Calls)]' <<<"$document")" \
        '[384,2304000,2304000,{"MinBytes":8192,"MaxBytes":1048575,"Msgs":2304000},384]'
    assert_contains "$screen" "Their sizes 100% between 8 KiB and 1 MiB Collectives"
    assert_equal "$(jq -c '.Findings | map([.Kind, .Advice])' <<<"$document")" \
        "$(mpiacct show -j 101 --json | jq -c 'map([.Kind, .Advice])')"
    assert_ascii "$(mpiacct show -j 103 --document)"
    refused 2 "--document is always the whole" show -j 101 --document --csv
}

@test "timeline --by=step has each step's own rows" {
    assert_equal "$(mpiacct timeline -j 100,101 --by=step --points 4 --json |
        jq -c 'group_by(.JobID) | map([.[0].JobID, .[0].Time, length <= 4, (map(.P2PBytes) | add) / 65536])')" \
        '[["100.0",0,true,512000],["101.0",0,true,1152000],["101.1",0,true,1152000]]'
}

@test "a long communicator name keeps its end" {
    use_own_database
    synthesize job=1 nodes=1 halo_name="world/$(printf 'split#1/%.0s' {1..6})cart#27"
    [[ $(mpiacct comms -j 1) =~ wo[^\ ]*\+[^\ ]*rt#27\  ]]
    [[ $(mpiacct show -j 1) =~ wo[^\ ]*\+[^\ ]*rt#27\  ]]
    assert_contains "$(mpiacct ops -j 1 -o Comm%13)" "worl+/cart#27"
}

@test "what slurmstepd did not note of a step is unknown, and not zero" {
    assert_equal "$(mpiacct -nP -j 100.0 -o AllocCPUS,CPUTime,TotalCPU,UserCPU,MinCPU,MaxRSS)" "|||||"
}

@test "--help lists each command once, under a question" {
    local listed
    listed=$(mpiacct --help | sed -n '/^Commands/,/^Examples/p')
    assert_contains "$(grep -A 4 '^Which jobs ran.*?$' <<<"$listed")" "  show "
    assert_equal "$(sed -n 's/^  \([a-z]\+\) .*/\1/p' <<<"$listed" | sort)" \
        "$(basename -s .c "$ROOT"/report/commands/*.c | sort)"
}

@test "completion and the man page know commands, options and fields" {
    # shellcheck disable=SC1091
    source "$TREE/share/bash-completion/completions/mpiacct"
    offers() {
        COMP_WORDS=(mpiacct "$@") COMP_CWORD=$#
        _mpiacct && echo "${COMPREPLY[*]}"
    }
    assert_equal "$(offers com)" "comms"
    assert_equal "$(offers peers --int)" "--internal"
    assert_equal "$(offers peers --by = '')" "rank node switch"
    assert_equal "$(offers comms -o Comm,Stra)" "Comm,Straggler"
    assert_equal "$(offers show -j la)" "last"
    assert_equal "$(offers -o Timelimit) $(offers -s CANCELLED,TIME)" "Timelimit TimelimitRaw CANCELLED,TIMEOUT"
    for word in OffNodeBytes helpformat 'EXIT STATUS' MaxVMSize 'Traffic between nodes'; do
        grep -q "$word" "$TREE/share/man/man1/mpiacct.1"
    done
}
