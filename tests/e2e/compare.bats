#!/usr/bin/env bats
# diff, scaling, findings and the top of the page, on jobs whose times are given: see
# tests/tools/timed_jobs.c. Every expected figure is arithmetic on those times.

load lib/common
load lib/output
load lib/browser
load lib/daemon

HOSTILE=$'</script><img src=x onerror="document.title=1">\e[31m=1+1'

# timed JOB KEY=VALUE...: four ranks on each node. Jobs 1 to 9 are of 2023, and the others of 2020.
timed() {
    "$TOOLS/timed_jobs" "$XDG_DATA_HOME/mpiacct/mpiacct.db" "job=$1" "${@:2}" ranks_per_node=4 \
        nodes=1 start=$(($1 < 10 ? 1700000000 : 1600000000))
}

setup_file() {
    use_own_database
    # Half of the ranks have a fifth of the work, and wait 360 s each.
    timed 1 nodes=2 length=450 work=450 odd_work=90 uid=1001 user=alice
    timed 2 nodes=4 length=450 work=450 odd_work=90 uid=1002 user=bob account=biology
    timed 2 nodes=4 length=450 work=450 odd_work=90 uid=1002 user=bob account=biology step=1
    timed 3 length=400 work=40 uid=1001 user=alice
    timed 4 length=400 work=390 uid=1001 user=alice
    timed 5 length=400 work=390 uid=1002 user=bob killed=1

    timed 10 length=480 work=480
    timed 11 length=250 work=240 nodes=2
    timed 12 length=150 work=120 nodes=4
    timed 13 length=120 work=60 nodes=8
    timed 14 length=10 nodes=8 killed=1
    timed 15 length=239 nodes=2 threads=2

    timed 20 length=300 app=solver
    timed 20 length=400 app=solver nodes=2 step=1 work=400 odd_work=200
    timed 20 length=5 app=convert step=2

    timed 30 length=200 work=100 odd_work=20 tcp=1 share=2 settings=$'OMPI_MCA_btl=self,tcp\nOMP_NUM_THREADS=1'
    timed 31 length=100 work=60 'library=MPICH 4.0.2' settings=$'OMP_NUM_THREADS=1\nUCX_TLS=sm'
    timed 32 length=100 work=90 'library=MPICH 4.0.2' settings=$'OMP_NUM_THREADS=1\nUCX_TLS=sm'
    timed 33 length=50 nodes=2 "app=$HOSTILE" "settings=UCX_TLS=$HOSTILE"
    "$TOOLS/synthesize" "$XDG_DATA_HOME/mpiacct/mpiacct.db" job=34 nodes=1 ranks_per_node=4 start=1600000000
    browser_start "$BATS_FILE_TMPDIR"
}

teardown_file() {
    browser_stop
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    daemon_stop
    site_stop
}

# refused STATUS MESSAGE ARGUMENT...
refused() {
    run "-$1" --separate-stderr mpiacct "${@:3}"
    assert_equal "$output" ""
    # shellcheck disable=SC2154
    assert_contains "$stderr" "$2"
}

rows() {
    mpiacct "$@" -nP | xargs
}

prose() {
    mpiacct "$@" | tr '\n' ' '
}

@test "diff opens with what changed in the set-up, and which efficiency moved" {
    assert_equal "$(mpiacct diff 30 31 | sed '/^$/,$d')" "From job 30 to job 31
  Transport    tcp -> shm
  Binding      1 CPU for each 2 ranks -> 1 CPU for each rank
  MPI library  Open MPI 4.1.4 -> MPICH 4.0.2
  Settings     OMPI_MCA_btl: self,tcp -> (unset)
               UCX_TLS: (unset) -> sm
  Efficiency   ParallelEff 30% -> 60%
               moved most: LoadBalance 60% -> 100%; CommEff 50% -> 60%"
    assert_contains "$(mpiacct diff 31 32)" "moved most: CommEff 60% -> 90%; LoadBalance 100% -> 100%
  The same     transport, binding, library, settings"
    assert_contains "$(mpiacct diff 31 31)" "neither moved"
    assert_fits "$(mpiacct diff 30 33)" 80
    assert_lacks "$(mpiacct diff 30 33)" $'\e'
}

@test "diff tells ranks that are bound to a CPU each from ranks that share them all" {
    local pin first second threads
    use_own_database
    taskset -c 0 true && taskset -c 1 true || skip 'needs the CPUs 0 and 1'
    for pin in "0 1 1" "0,1 0,1 2"; do
        read -r first second threads <<<"$pin"
        OMP_NUM_THREADS=$threads timeout 120 mpiacct run -- mpirun.openmpi -n 2 "${BY_RANK[@]}" \
            "taskset -c $first $PROGRAMS/ring-c.openmpi" "taskset -c $second $PROGRAMS/ring-c.openmpi"
    done
    assert_equal "$(mpiacct diff L1 L2 | sed -n '2,/Efficiency/p' | head -n -1)" \
        "  Binding      1 CPU for each rank -> 2 CPUs for each 2 ranks
  Settings     OMP_NUM_THREADS: 1 -> 2"
}

@test "diff calls nothing changed that one run did not record" {
    assert_contains "$(mpiacct diff 34 30)" "Not known    transport, binding, settings"
    assert_equal "$(mpiacct diff 34 30 --by=job -nP -o Item,A,Differs | grep -E '^(Tra|Bin|OMPI)' | xargs)" \
        "Transport|| Binding|| OMPI_MCA_btl||"
}

@test "diff keeps the released rows in their places, and adds the new ones after them" {
    assert_equal "$(rows diff 30 31 --by=job -o Item)" "JobID App Library NodeList State Data Elapsed NNodes \
Ranks RankTime MPITime P2PMsgs P2PBytes OffNodeBytes CollCalls CollBytes RMABytes ParallelEff LoadBalance \
CommEff WireBytes Transport Binding OMPI_MCA_btl OMP_NUM_THREADS UCX_TLS"
    assert_equal "$(mpiacct diff 30 31 --by=job -nP | grep -E '^(Par|Tra|OMP_)' | xargs)" \
        "ParallelEff|30|60|100| Transport|tcp|shm||yes OMP_NUM_THREADS|1|1||"
    assert_equal "$(mpiacct diff 30 31 | grep -cE 'Library|Elapsed|JobID')" 3
    assert_equal "$(mpiacct diff 30 31 --json | jq -r '.[0] | keys_unsorted[:2] | join(",")')" Comm,Op
}

@test "strong scaling sorts the runs by size, and says how far the efficiency holds" {
    assert_equal "$(rows scaling 13 10 11,12 -o JobID,Ranks,NNodes,Speedup,Efficiency,LoadBalance,CommEff,Holds)" \
        "10|4|1|1|100|100|100|yes 11|8|2|1.92|96|100|96|yes 12|16|4|3.2|80|100|80|yes 13|32|8|4|50|100|50|no"
    assert_contains "$(prose scaling 10 11 12 13)" "holds 70% efficiency up to 4 nodes (16 ranks). \
On 8 nodes (32 ranks) it is 50.0%, mostly because CommEff falls from 100% to 50%."
    assert_contains "$(prose scaling 10 11 12 13 --threshold=80)" "up to 4 nodes"
    assert_contains "$(prose scaling 10 11 12 13 --threshold=81)" "up to 2 nodes"
    assert_contains "$(prose scaling -j 11,12)" "up to 4 nodes (16 ranks), the largest size"
    assert_contains "$(prose scaling 12)" "add one of another size"
    assert_same "$(mpiacct scaling 10 -nP -o Elapsed)" "$(mpiacct -Xj 10 -nP -o Elapsed)"
    assert_fits "$(mpiacct scaling 10 11 12 13)" 80
}

@test "one job can hold a study, weak or strong, beside a step of another program" {
    run -0 --separate-stderr mpiacct scaling --weak 20 -nP -o JobID,RunTime,Speedup,Efficiency,LoadBalance
    assert_equal "$(xargs <<<"$output")" "20.0|300|1|100|100 20.1|400|1.5|75|75"
    assert_contains "$stderr" "20.2 is left out: it ran convert, not solver"
    assert_contains "$(prose scaling --weak --threshold=80 20.0 20.1)" "LoadBalance falls from 100% to 75%"
    # 8 ranks do 2,400 s of useful work, where 4 did 1,200.
    assert_contains "$(prose scaling 20.0 20.1)" "37.5%, mostly because time outside MPI is 2.00 times the ideal"
}

@test "scaling gives a killed run no speedup, and times all runs by one clock" {
    run -0 --separate-stderr mpiacct scaling 10 14 -nP -o JobID,Speedup,Efficiency,Holds
    assert_equal "$(xargs <<<"$output")" "10|1|100|yes 14|||"
    assert_contains "$stderr" "14 has no speedup"
    # Their steps took 481 s and 240 s.
    run -0 --separate-stderr mpiacct scaling 10 15 -nP -o Speedup,CommEff
    assert_equal "$(xargs <<<"$output")" "1|100 2.0042|"
    assert_contains "$stderr" "elapsed time of their steps"
    refused 3 "none of these runs" scaling 14
    refused 3 "job 99 is not recorded" scaling 10,99
    refused 2 "takes the jobs or steps" scaling
    refused 2 "one of --strong and --weak" scaling --weak --strong 10
    refused 2 "from 1 to 100" scaling --threshold=0.8 10
}

@test "findings lists the jobs by the node-hours that they lose, and sums them by kind" {
    # Job 2 has twice 8 ranks that wait for 0.1 h, 4 to a node.
    assert_equal "$(rows findings -a -S 2023-01-01 -o JobID,User,Kind,Cost,LostNodeHours,CostPct,Runs)" \
        "2|bob|imbalance|5760|0.4|40|2 1|alice|imbalance|1440|0.1|40|1 3|alice|unexplained|1440|0.1|90|1 5|bob|stopped||||1"
    assert_equal "$(rows findings -a -S 2023-01-01 --by=kind -o Kind,Jobs,Users,Cost,LostNodeHours,JobID)" \
        "imbalance|2|2|7200|0.5|2 unexplained|1|1|1440|0.1|3 stopped|1|1|||5"
    assert_equal "$(rows findings -S 2023-01-01 -u 1001 -o JobID)" "1 3"
    assert_equal "$(rows findings -a -S 2023-01-01 -A biology -o JobID)" 2
    assert_equal "$(rows findings -a -S 2023-01-01 --top=1 -o JobID)" 2
    assert_equal "$(rows findings -j 2.1 -o JobID,Step,LostNodeHours)" "2|2.1|0.2"
    assert_same "$(mpiacct findings -j 1 -nP -o Kind,Title,Cost,Advice)" "$(mpiacct show -j 1 -nP -o Kind,Title,Cost,Advice)"
    assert_fits "$(mpiacct findings -a -S 2023-01-01)" 80
    assert_fits "$(mpiacct findings -a -S 2023-01-01 --by=kind)" 80
}

@test "findings has each of many killed jobs once, and scaling refuses too many runs" {
    use_own_database
    timed 100 jobs=250 length=10 killed=1
    assert_equal "$(rows findings -S 2020-01-01 -o JobID,Kind,Runs)" "$(seq -f '%g|stopped|1' 100 349 | xargs)"
    timed 1000 jobs=1751 ranks_per_node=1 length=10
    refused 2 "at most 2000 runs" scaling -S 2020-01-01
}

@test "findings says why it lists nothing" {
    assert_equal "$(mpiacct findings -j 4 --json | jq length)" 0
    assert_contains "$(mpiacct findings -j 4 2>&1)" "no findings in 1 job with 1 MPI run"
    assert_contains "$(mpiacct findings -j 4,15 2>&1)" "1 of 2 MPI runs was not judged"
    assert_contains "$(mpiacct findings -a 2>&1)" "no recorded job matches"
    refused 3 "job 99 is not recorded" findings -j 99
}

@test "findings, scaling and diff are the same through the daemon" {
    local db=$XDG_DATA_HOME/mpiacct/mpiacct.db view
    site_start
    mkdir "$SITE/db"
    mpiacct admin backup "$SITE_DB" --db "$db"
    site_configure PrivateData=no
    daemon_start
    for view in "findings -a -S 2023-01-01"{," --by=kind"}" --json" "scaling 10 11 20 --json" "diff 30 31"; do
        # shellcheck disable=SC2086
        assert_same "$(mpiacct $view)" "$(mpiacct $view --db "$db")"
    done
}

assert_page_was_quiet() {
    assert_equal "$(browser_log browser)" ''
    assert_equal "$(evaluate 'document.querySelector("main").innerHTML.match(/.{0,80}(NaN|undefined|null|Infinity|<img)/)')" ''
}

@test "the page of a study plots each run" {
    need_browser
    mpiacct scaling 10 11 12 13 14 --output page.html
    visit page.html
    assert_contains "$(text_of .lead)" "up to 4 nodes (16 ranks)"
    assert_equal "$(text_of '#runs tbody tr' | cut -d '|' -f 1,7,9 | xargs)" \
        "10|1|100.0% 11|1.92|96.0% 12|3.2|80.0% 13|4|50.0% 14|–|–"
    hover '#plots svg' 0.56 0.5
    assert_equal "$(text_of '#tooltip')" "12: 16 ranks on 4 nodes|Ideal|4×|Measured|3.2×"
    assert_page_was_quiet
    mpiacct scaling 33 --output page.html
    visit page.html
    assert_contains "$(text_of h1)" '</script><img src=x'
    assert_equal "$(evaluate 'document.images.length')" 0
}

@test "a job's page opens with how much was lost, then to what, and what to try" {
    need_browser
    mpiacct html -j 30 --output page.html
    visit page.html
    assert_equal "$(text_of h2 | head -2 | xargs)" "Allocation Findings"
    assert_contains "$(text_of '#allocation > .hint')" "560 s of the ranks' 800 s"
    assert_equal "$(text_of '.shares-key .value' | xargs)" "30% 20% 50%"
    assert_equal "$(text_of '.shares-key .hint' | grep -o '[A-Za-z]* [0-9.]*%' | xargs)" \
        "ParallelEff 30.0% LoadBalance 60.0% CommEff 50.0%"
    assert_equal "$(text_of '.finding:first-of-type dt' | xargs)" "Evidence Try"
    assert_page_was_quiet
    mpiacct html -j 15 --output page.html
    visit page.html
    assert_contains "$(text_of section | head -1)" "Findings|Not judged"
}
