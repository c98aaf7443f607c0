#!/usr/bin/env bats
# The list against real sacct on the same jobs, and the reports that need a cluster.

load lib/common
load lib/output
load lib/cluster

# submit USER OPTION... SCRIPT: prints the job's id.
submit() {
    as_user "$1" sbatch --parsable --monitor --output=/dev/null "${@:2:$#-2}" --wrap "${!#}"
}

accounting_has_settled() {
    local states
    states=$(login sacct -anP -S "$BEFORE" -o State)
    [[ $states == *'CANCELLED by'* && ! $states =~ RUNNING|PENDING ]]
}

save_running_reports() {
    local command
    for command in list show ranks; do
        login mpiacct "$command" -j "$CANCELLED" >"$BATS_FILE_TMPDIR/running.$command" 2>&1 || true
    done
    grep -q RUNNING "$BATS_FILE_TMPDIR/running.list"
}

setup_file() {
    ((EUID == 0)) || return 0
    CLUSTER_DBD=1 SLURM_SETTINGS=$(printf '%s\n' 'PartitionName=other Nodes=ALL OverSubscribe=FORCE:8' \
        JobAcctGatherType=jobacct_gather/linux JobAcctGatherFrequency=task=1 Licenses=solver:2) cluster_start 2
    login scontrol update NodeName='n[1-2]' AvailableFeatures=fast,new ActiveFeatures=fast,new
    login sacctmgr -i add account physics,biology
    login sacctmgr -i add qos urgent
    login sacctmgr -i add user alice,bob account=physics,biology qos=normal,urgent

    export FAILED ARRAY HET CANCELLED BEFORE AFTER
    # Task 1 holds 64 MiB and computes for a second, long enough for Slurm's samples to see it.
    cat >"$CLUSTER/work/uneven" <<'SCRIPT'
((SLURM_PROCID == 1)) || exec sleep 2
exec perl -e 'vec($held, 2**26 - 1, 8) = 1; 1 while (times)[0] < 1.1; sleep 1'
SCRIPT
    BEFORE=$(date -d '-2 seconds' +%FT%T)
    as_user alice srun --monitor -A physics -J one -w n1 true
    FAILED=$(submit bob -A biology -p other --qos urgent -J two -N2 -t 1-2:03 --mem=512M -C 'fast&new' \
        --comment='a comment' --wckey=key -L solver -e err.%j \
        "srun -n2 bash $CLUSTER/work/uneven; srun -N1 -w n2 false")
    ARRAY=$(submit alice -A biology -J array -w n2 --array 1-3 -t 30 'srun test "$SLURM_ARRAY_TASK_ID" != 2')
    HET=$(as_user bob srun --monitor -A physics -J het -w n1 printenv SLURM_JOB_ID : -A physics -w n2 true)
    CANCELLED=$(submit alice -A physics -J stopped -w n1 "touch $CLUSTER/work/started; exec sleep 300")
    eventually 60 test -e "$CLUSTER/work/started"
    eventually 60 save_running_reports
    login scontrol update JobId="$CANCELLED" AdminComment=watched
    login scontrol suspend "$CANCELLED"
    sleep 1
    login scontrol resume "$CANCELLED"
    login scancel "$CANCELLED"
    wait_for_jobs
    eventually 60 accounting_has_settled
    AFTER=$(date -d '+2 seconds' +%FT%T)
    configure PrivateData=off
    chmod -R go+rX "${SITE_DB%/*}"
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

# alike OPTION...: both commands print the same, which is left in $output.
alike() {
    local expected
    expected=$(login sacct -P -o JobID "$@" | sed 's/CANCELLED by [0-9]*/CANCELLED/')
    output=$(login mpiacct -P -o JobID "$@")
    assert_equal "$output" "$expected"
}

# selects COUNT OPTION...: both choose the same COUNT jobs.
selects() {
    alike -Xn "${@:2}"
    assert_equal "$(grep -c . <<<"$output")" "$1"
}

@test "jobs and steps have sacct's ids, order and facts" {
    alike -X -S "$BEFORE" -o JobIDRaw,JobName,User,UID,Account,Partition,QOS,Cluster,State,NNodes,NodeList
    alike -X -S "$BEFORE" -o Submit,Start,End
    alike -S "$BEFORE" -o JobIDRaw,User,Account,Partition,State,NNodes
    alike -j "$FAILED" -o ExitCode,NTasks
    SLURM_TIME_FORMAT=relative alike -X -j "$FAILED" -o Start
    SLURM_TIME_FORMAT='%d.%m. %s' alike -X -j "$FAILED" -o Start
}

@test "-j selects as sacct's does" {
    raw=$(login sacct -XnP -j "${ARRAY}_2" -o JobIDRaw)
    for ids in "$FAILED" "$FAILED.1" "$FAILED.batch,$CANCELLED" "$ARRAY" "${ARRAY}_2" "$raw" \
        "${ARRAY}_1.0" "$HET" "$HET+1" "$((HET + 1))" 9999; do
        alike -j "$ids"
    done
}

@test "users, accounts, partitions, names and nodes select as sacct's do" {
    selects 8 -S "$BEFORE"
    selects 5 -S "$BEFORE" -u alice
    selects 4 -S "$BEFORE" -a -A Biology
    selects 1 -S "$BEFORE" -r other
    selects 1 -S "$BEFORE" -q urgent
    selects 4 -S "$BEFORE" --name one,array
    selects 5 -S "$BEFORE" -N n2
    selects 8 -S "$BEFORE" -M all
    CLUSTER_USER=bob selects 3 -S "$BEFORE"
    CLUSTER_USER=bob selects 8 -S "$BEFORE" -a
    CLUSTER_USER=bob selects 3 -j "$ARRAY"
}

@test "states and the window select as sacct's do" {
    alike -X
    selects 0 -s CD
    selects 2 -s failed -j "$FAILED,$ARRAY"
    selects 3 -s F,ca -S "$BEFORE" -E "$AFTER"
    selects 8 -s R -S "$BEFORE" -E "$AFTER"
    selects 0 -s CD -S "$BEFORE"
    selects 0 -S now-2hours -E "$BEFORE"
    selects 8 -S "$(date -d "$BEFORE" +%m/%d/%y-%H:%M)" -E now+1day
}

# Those that the manual lists as different, and those that only a tolerance can compare.
RELEASED_FORM='Elapsed|Reason'
MEASURED='TotalCPU|UserCPU|SystemCPU|AveCPU|MinCPU.*|MaxRSS.*'
# A step's come from its nodes' clocks and launches, so they can be a second off slurmctld's.
STEP_TIMES='Submit|Eligible|Start|End|ElapsedRaw|CPUTime.*|Suspended'

# shared_fields [PATTERN]: the fields of the installed sacct that mpiacct has, but for those.
shared_fields() {
    login sacct -e | xargs -n 1 | grep -Fxf <(mpiacct -e | cut -c 3-20 | tr -d ' ') |
        grep -Evx "$RELEASED_FORM|$MEASURED|${1:-}" | paste -sd ,
}

@test "each field of sacct's is given, or said to be sacct's alone" {
    local field given=0
    for field in $(login sacct -e) Exclusive OriginalSLUID OverSubscribe ReqReservation SegmentSize \
        Extra FailedNode Licenses Planned PlannedCPU PlannedCPURAW QOSREQ SLUID StdErr StdIn StdOut; do
        if output=$(mpiacct -j 9999 -P -o "${field,,}" 2>&1); then
            assert_equal "$output" "$field"
            given=$((given + 1))
        else
            assert_contains "$output" "sacct's alone; leave it out here, and run: sacct -j 9999 -o JobID,$field"
        fi
    done
    ((given >= 69))
    run -2 mpiacct -o jobid,averss%12,elapsed,MaxVMSize
    assert_contains "$output" "sacct -j ID -o JobID,AveRSS,MaxVMSize"
}

@test "the fields that both have are the same, in any unit" {
    local option
    # Resuming a job changes its priority, and slurmdbd may hear of either.
    alike -X -S "$BEFORE" -o "$(shared_fields Priority)"
    for option in --noconvert --units=G --units=k; do
        alike -j "$FAILED" -o ReqMem,AllocTRES,ReqTRES "$option"
    done
    alike -j "$FAILED,$ARRAY" -o "$(shared_fields "$STEP_TIMES")"
    assert_contains "$output" "|a comment|fast&new|"
    # Slurm 22.05 has these under no name, or another.
    assert_equal "$(mpiacct -XnP -j "$FAILED" -o Licenses,StdIn,StdOut,StdErr,Planned,PlannedCPURAW)" \
        "solver|/dev/null|/dev/null|$CLUSTER/work/err.%j|$(mpiacct -XnP -j "$FAILED" -o Reserved,ResvCPURAW)"
}

# side_by_side OPTION...: sacct's fields and then mpiacct's on each line, with times in seconds.
side_by_side() {
    export SLURM_TIME_FORMAT=%s
    paste -d '|' <(login sacct -nP "$@") <(login mpiacct -nP "$@")
}

@test "a step's times are within a second or two of sacct's, and submit is its start" {
    side_by_side -j "$FAILED.0,$FAILED.1" -o Submit,Eligible,Start,End,ElapsedRaw | tee /dev/stderr |
        awk -F '|' '$6 != $8 || $7 != $8 || $10 != $9 - $8 || $8 < $3 || $9 > $4 + 1 { exit 1 } END { if (NR != 2) exit 1 }'
}

@test "CPU time and memory are those that Slurm saw, and in its form" {
    local form='[0-9]{2}:[0-9]{2}[.:][0-9]+'
    alike -j "$FAILED.0" -o MaxRSSNode,MaxRSSTask,MinCPU,MinCPUNode,MinCPUTask
    assert_contains "$output" "|n2|1|00:00:00|n1|0"
    side_by_side -j "$FAILED.0" -o AveCPU | sed 's/00://g' | awk -F '|' '{ exit !($2 >= $1 && $2 <= $1 + 1) }'
    side_by_side -j "$FAILED" -o TotalCPU,UserCPU,SystemCPU >cpu
    cat cpu
    assert_equal "$(grep -cE "^($form\|){5}$form\$" cpu)" 4
    sed 's/00://g' cpu | awk -F '|' '{ for (i = 1; i <= 3; i++) if (($i - $(i + 3)) ^ 2 > 0.05 ^ 2) exit 1 }'
    [[ $(mpiacct -nP -j "$FAILED.0" -o MaxRSS) =~ ^[0-9.]+[KM]$ ]]
    side_by_side -j "$FAILED.0" -o MaxRSS --units=M | tee /dev/stderr |
        awk -F 'M\\|?' '{ exit !($1 > 64 && $2 > 64 && ($1 - $2) ^ 2 < 4 ^ 2) }'
    mpiacct -j "$FAILED.0" --json | jq -e '.[0] | .TotalCPU >= 1.1 and .MaxRSS > 64 * 1048576'
}

@test "each option of sacct's is taken, or said to be sacct's alone" {
    local option options
    options=$(login sacct --help | grep -E '^ {1,9}-' | grep -oE '(^| )--?[A-Za-z][a-z0-9-]*')
    (($(wc -w <<<"$options") > 70))
    for option in $options --array --autocomplete --expand-patterns --helpreason --helpstate -t; do
        assert_lacks "said: $(mpiacct -j 9999 "$option" 2>&1 >/dev/null)" "unknown or ambiguous"
    done
    run -2 mpiacct -B -j "$FAILED"
    assert_contains "$output" '-B is sacct'\''s alone; "sacct -B -j ID" prints the script'
    run -0 --separate-stderr mpiacct -vv -nXP -S "$BEFORE" -E "$AFTER" --name two --fields JobID
    assert_equal "$output" "$FAILED"
    # shellcheck disable=SC2154
    assert_contains "$stderr" "between $BEFORE and $AFTER"
}

@test "groups, sizes, limits, constraints, keys and associations select as sacct's do" {
    local group association
    IFS='|' read -r group association < <(login sacct -XnP -j "$FAILED" -o Group,AssocID)
    selects 3 -S "$BEFORE" -g "$group"
    selects 1 -S "$BEFORE" -x "$association"
    selects 1 -S "$BEFORE" -i 2
    selects 8 -S "$BEFORE" --nnodes=1-1k
    selects 1 -S "$BEFORE" -I "$(login sacct -XnP -j "$FAILED" -o NCPUS)"
    selects 3 -S "$BEFORE" -k 30
    selects 4 -S "$BEFORE" -k 0:20:00 -K 2-0
    selects 1 -S "$BEFORE" -C new,fast
    selects 0 -S "$BEFORE" -C new,slow
    selects 1 -S "$BEFORE" -W key
    CLUSTER_USER=bob selects 8 -S "$BEFORE" -u -1
    selects 1 -j "$HET" --whole-hetjob=no
    selects 2 -j "$((HET + 1))" --whole-hetjob
    selects 2 -j "$HET+1" --whole-hetjob=yes
}

@test "-T cuts times to the window as sacct's does" {
    local start
    start=$(SLURM_TIME_FORMAT=%s login sacct -XnP -j "$FAILED" -o Start)
    alike -XT -j "$FAILED" -S "$(date -d "@$((start + 1))" +%FT%T)" -E "$AFTER" -o Start,End,ElapsedRaw,CPUTime
    alike -XT -j "$FAILED" -S "$BEFORE" -E "$(date -d "@$((start + 1))" +%FT%T)" -o Start,End,ElapsedRaw,State
    assert_contains "$output" "|1|"
}

@test "command lines in the manner of computing centres' guides give sacct's rows" {
    alike -X -S "$BEFORE" -E now --format=start,JobID,jobname,timelimit -s COMPLETED
    alike -X -S "$BEFORE" -o 'jobid,user,partition,nodelist,stat'
    alike -X --format=User,JobName,State -s f --start="$BEFORE" --end=now
    alike -X -S "$BEFORE" --format=JobID,Comment%24,Partition,AllocCPUS,ReqMem,State,ExitCode
    alike -X --format Jobid,ReqMem,TimeLimit,AllocCPU,CPUTime -j "$FAILED"
    alike -L -a -X -n -S "$BEFORE" -o user,cluster,account,cputimeraw%25,alloctres%60,elapsedraw
    alike -j "$FAILED" -o AllocNodes,NCPUS,AllocCPUS,ReqNodes,Timelimit,NodeList
}

@test "show counts an array's tasks by state" {
    assert_contains "$(mpiacct show -j "$ARRAY")" "3 jobs (array) of alice: 2 COMPLETED, 1 FAILED"
    assert_equal "$(mpiacct show -j "$ARRAY" --document | jq -c .States)" '{"COMPLETED":2,"FAILED":1}'
}

@test "reports on a running job point to --live, and those on an ended one do not" {
    local command
    for command in list show ranks; do
        assert_contains "$(xargs <"$BATS_FILE_TMPDIR/running.$command")" "mpiacct show -j $CANCELLED --live"
        assert_lacks "$(mpiacct "$command" -j "$CANCELLED" 2>&1)" --live
    done
}

# kinds CASE: as in findings.bats, with two ranks on each of two nodes.
kinds() (
    set -o pipefail
    login srun --monitor --mpi=pmix -N2 -n4 "$(program findings.openmpi)" "$1" >&2 &&
        mpiacct show >&2 && mpiacct show -nP -o Kind | sed '/cpu-contention/d; /unexplained/d' | xargs
)

@test "late ranks on one node are imbalance, and the node is only something to rule out" {
    assert_equal "$(kinds late-node)" imbalance
    assert_contains "$(mpiacct show -nP -o Advice)" "--exclude=n2"
    assert_equal "$(kinds late-on-each-node)" imbalance
    assert_lacks "$(mpiacct show -nP -o Advice)" "--exclude"
}

@test "five sixths of the bytes off the node are a finding, and four sixths are not" {
    assert_contains "$(kinds off-node)" off-node
    assert_contains "$(mpiacct show -nP -o Evidence)" "20 MiB of 24 MiB (83%)"
    found=$(kinds near-off-node)
    [[ $found != *off-node* ]]
}
