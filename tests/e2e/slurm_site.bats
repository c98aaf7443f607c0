#!/usr/bin/env bats
# A site: Default=on, mpiacctd, MUNGE, ordinary users, and slurmdbd, whose sacct has the answers.
# shellcheck disable=SC2016

load lib/common
load lib/output
load lib/cluster

FACTS=JobID,JobIDRaw,JobName,User,Account,Partition,QOS,State,ExitCode,NNodes,NodeList,Submit,Start

setup_file() {
    CLUSTER_DBD=1 cluster_start 2
    [[ -n ${CLUSTER:-} ]] || return 0
    use_server Default=on AdminGroup=mpiadmin
    server_start
    login sacctmgr -i add account physics,chemistry,secret
    login sacctmgr -i add user alice,bob account=physics,chemistry,secret defaultaccount=physics
    # slurmctld looks for jobs past their limit twice a minute, so the other tests run meanwhile.
    LATE_JOB=$(start_sleeper --job-name=late --time=10)
    login scontrol update job="$LATE_JOB" EndTime=now+1
    export LATE_JOB
}

setup() {
    cluster_enter
    use_server Default=on
    KNOWN_ANSWER=(--mpi=pmix -N2 -n4 "$(program known_answer.openmpi)")
}

teardown_file() {
    cluster_stop
}

submit() {
    as_user alice sbatch --parsable --output=/dev/null "$@"
}

# start_sleeper [SBATCH OPTION...]: returns once the job's step runs. A second run ends at once.
start_sleeper() {
    local job
    job=$(submit -N2 "$@" --wrap 'exec srun sh -c "touch up.$SLURM_JOB_ID.\$SLURM_PROCID
        [ -n \"$SLURM_RESTART_COUNT\" ] || exec sleep 300"')
    eventually 60 test -e "up.$job.0" -a -e "up.$job.1"
    echo "$job"
}

fields() {
    login mpiacct -a -j "$1" -n -P -o "${@:2}"
}

# same_as_sacct JOBS FIELDS [OPTION...]. Only slurmdbd is told who cancelled a job.
same_as_sacct() {
    local theirs
    theirs=$(login sacct -a -D -j "$1" -n -P -o "${@:2}" | sed 's/CANCELLED by [0-9]*/CANCELLED/' | sort)
    [[ -n $theirs ]] && assert_equal "$(fields "$1" "${@:2}" -D | sort)" "$theirs"
}

# assert_as_sacct JOBS. slurmdbd hears of a job a little after its end.
assert_as_sacct() {
    eventually 30 same_as_sacct "$1" "$FACTS,End" -X
    eventually 30 same_as_sacct "$1" JobID,JobName,NNodes
}

@test "arrays, heterogeneous jobs and failures are what sacct says" {
    printf '#!/bin/sh\nsrun true : true\nsrun --het-group=1 true\n' >parts
    jobs=$(submit --array=3,5 --account=chemistry --job-name='a b' --wrap 'srun true')
    jobs+=,$(submit -N1 : -N1 --account=chemistry parts)
    jobs+=,$(submit --wrap 'srun sh -c "exit 3"')
    jobs+=,$(submit --wrap 'kill -KILL $$')
    wait_for_job "$jobs"
    assert_as_sacct "$jobs"
    assert_equal "$(fields "$jobs" JobID -X | wc -l)" 6
}

@test "a cancelled job, and each run of a requeued one, are what sacct says" {
    cancelled=$(start_sleeper)
    requeued=$(start_sleeper)
    as_user alice scancel "$cancelled"
    login scontrol requeue "$requeued"
    eventually 60 sh -c "'$RIG' exec '$CLUSTER' squeue -h -j $requeued -o %T | grep -qx PENDING"
    # slurmd refuses a launch in the second of the last one's end.
    login scontrol update job="$requeued" StartTime=now+2
    wait_for_job "$cancelled,$requeued"
    assert_as_sacct "$cancelled"
    eventually 30 same_as_sacct "$requeued" "$FACTS" -X
    same_as_sacct "$requeued" JobID,JobName,NNodes
    # slurmctld does not tell when a requeued run ended, so its epilog's time stands in.
    read -r -d '' first_start first_end second_start _ < <(fields "$requeued" Start,End -X -D | tr '|' ' ') || true
    printf '%s\n' "$first_start" "$first_end" "$second_start" | sort --check
    assert_equal "$(fields "$requeued" State -X -D | xargs)" "REQUEUED COMPLETED"
    assert_equal "$(fields "$requeued" State -X)" COMPLETED
}

requests_for_one_job() {
    login sdiag | sed -n 's/.*REQUEST_JOB_INFO_SINGLE.*count:\([0-9]*\).*/\1/p'
}

@test "a forged environment changes nothing, not even an exclusion" {
    use_server Default=on AllowOptOut=no ExcludeAccounts=secret
    forged=SLURM_JOB_ACCOUNT=secret,SLURM_CLUSTER_NAME=other,SLURM_JOB_QOS=high,SLURM_JOB_USER=alice
    job=$(CLUSTER_USER=bob allocate --job-name=honest)
    as_user bob srun --jobid="$job" --export="ALL,$forged" "${KNOWN_ANSWER[@]}"
    assert_equal "$(fields "$job" JobName,User,Account,QOS,Cluster,State,Coverage -X)" \
        "honest|bob|physics|normal|test|RUNNING|4/4"
    release "$job"
    assert_lacks "$(as_user bob srun -N2 --account=secret --export=ALL,SLURM_JOB_ACCOUNT=physics env)" \
        MPIACCT_DUMP_DIR
}

@test "one user can neither see nor change another's running job" {
    job=$(start_sleeper --job-name=private)
    assert_equal "$(as_user alice mpiacct --live -X -j "$job" -n -P -o JobName,State)" "private|RUNNING"
    run ! as_user bob mpiacct --live -j "$job"
    assert_contains "$output" "only its owner"

    dumps=$(on_node n1 sh -c "echo $CLUSTER/local/run/$job.n1/0-*[0-9]")
    CLUSTER_NODE=n1 as_user alice test -w "$dumps"
    for attempt in "ls $dumps" "touch $dumps/0.mpi" "cat $dumps.note" "touch $dumps-1.note" \
        "mkdir $CLUSTER/local/run/999.n1" "touch $CLUSTER/local/spool/1-1-1-0.bundle" "cat $SITE_DB"; do
        CLUSTER_NODE=n1 run ! as_user bob sh -c "$attempt"
        assert_contains "$output" "Permission denied"
    done
    release "$job"

    for user in alice carol; do
        assert_equal "$(as_user "$user" mpiacct -a -X -j "$job" -n -P -o JobName)" private
    done
    assert_silent as_user bob mpiacct -a -j "$job" -n -P -o JobID
    assert_equal "$(as_user bob mpiacct -a -X -n -P -o User | sort -u)" bob
    assert_equal "$(as_user bob mpiacct site --by user -n -P -o User)" bob
}

# Before the daemon's outages, where this job's end would add bundles to the outboxes.
@test "a job that reaches its time limit is what sacct says" {
    wait_for_job "$LATE_JOB"
    flush_nodes
    assert_as_sacct "$LATE_JOB"
    assert_equal "$(fields "$LATE_JOB" State -X)" TIMEOUT
}

# deliver_as USER DIRECTORY: the user runs a collector of their own on a copy of those bundles.
deliver_as() {
    local home=$CLUSTER/home/$1
    as_user "$1" mkdir -m 700 "$home/spool"
    install -m 644 "$2"/*.bundle "$home/spool"
    sed "s|=$CLUSTER/local|=$home|" "$SITE_CONF" | install -m 644 /dev/stdin "$home/conf"
    as_user "$1" "$COLLECTOR" --conf "$home/conf" flush
}

@test "with the daemon down the outbox holds the bundles, which only the nodes can deliver" {
    job=$(CLUSTER_USER=alice allocate)
    server_signal KILL
    as_user alice srun --jobid="$job" "${KNOWN_ANSWER[@]}"
    release "$job"
    run -75 flush_nodes
    cp -a "$(node_dir n2)/spool" repeated
    # Out of reach, or a hook's retry in the background could deliver them before their turn.
    for node in n1 n2; do
        mkdir "held-$node"
        mv "$(node_dir "$node")"/spool/*.bundle "held-$node"
    done

    server_start
    run ! deliver_as bob repeated
    assert_contains "$output" "only root and ServiceUser may upload"
    run -0 --separate-stderr fields "$job" Coverage -X
    [[ $output != */* ]]
    for node in n1 n2; do mv "held-$node"/* "$(node_dir "$node")/spool"; done
    flush_nodes
    cp -a repeated/*.bundle "$(node_dir n2)/spool"
    flush_nodes
    assert_equal "$(fields "$job" State,Coverage,Data,P2PMsgs,P2PBytes -X)" \
        "CANCELLED|4/4|complete|500|4010000"
}

outbox_drains_at_a_hook() {
    login srun --jobid="$1" -N1 -w n2 true
    [[ $(ls "$(node_dir n2)/spool") == lost && ! -e $(node_dir n2)/run/backoff ]]
}

@test "a full outbox keeps the newest bundles and counts the others, and a later hook empties it" {
    job=$(allocate)
    login srun --jobid="$job" -N2 true
    server_signal KILL
    use_server Default=on OutboxSize=8K
    for _ in 1 2 3; do login srun --jobid="$job" -N2 true; done
    assert_equal "$(<"$(node_dir n2)/spool/lost")" 1
    [[ -e $(node_dir n2)/run/backoff ]]

    use_server Default=on
    server_start
    eventually 90 outbox_drains_at_a_hook "$job"
    release "$job"
    flush_nodes
    assert_equal "$(fields "$job" JobID | sed -n 2,4p | xargs)" "$job.0 $job.2 $job.3"
    rm "$(node_dir n1)/spool/lost" "$(node_dir n2)/spool/lost"
}

@test "a stalled daemon is waited for once, and totals come out exact" {
    job=$(allocate)
    server_signal STOP
    use_server Default=on CollectTimeout=3
    login srun --jobid="$job" "${KNOWN_ANSWER[@]}"
    # Another wait would now outlast the limit on these commands.
    use_server Default=on CollectTimeout=600
    next=$(allocate)
    LOGIN_TIMEOUT=60 run login sh -c "srun --jobid=$job -N2 true && srun --jobid=$next -N2 true"
    server_signal CONT
    assert_equal "$status" 0
    release "$job"
    release "$next"
    flush_nodes
    assert_equal "$(fields "$job,$next" JobID | xargs)" "$job $job.0 $job.1 $next $next.0"
    assert_equal "$(fields "$job" Coverage,P2PMsgs,P2PBytes -X)" "4/4|500|4010000"
}

@test "the epilog loads a step whose slurmstepd was killed" {
    job=$(allocate)
    script="${KNOWN_ANSWER[3]} && echo \$PPID >stepd.\$SLURM_PROCID && exec sleep 300"
    "$RIG" exec "$CLUSTER" srun --jobid="$job" "${KNOWN_ANSWER[@]::3}" sh -c "$script" 3>&- &
    eventually 120 test -s stepd.0 -a -s stepd.1 -a -s stepd.2 -a -s stepd.3
    kill -KILL "$(<stepd.0)" "$(<stepd.3)"
    release "$job"
    kill -KILL $! || true
    assert_equal "$(fields "$job" Coverage,P2PMsgs,P2PBytes -X)" "4/4|500|4010000"
}

@test "slurmctld is asked twice for a job, however many its nodes and steps" {
    wait_for_jobs
    before=$(requests_for_one_job)
    submit -N2 --wrap 'srun true; srun -N1 -n1 -w n2 true; srun true'
    wait_for_jobs
    assert_equal "$(($(requests_for_one_job) - before))" 2
}

has_state() {
    assert_equal "$(fields "$1" State -X -D | xargs)" "$2"
}

@test "jobs whose first node dies end as sacct says, and a requeued one runs there again" {
    lost=$(start_sleeper --no-requeue)
    requeued=$(start_sleeper --requeue)
    eventually 30 has_state "$lost,$requeued" "RUNNING RUNNING"
    crash_node n1
    use_server Default=on EndCheckInterval=1
    server_signal HUP
    eventually 60 has_state "$lost,$requeued" "NODE_FAIL NODE_FAIL"
    assert_equal "$(fields "$lost" Data,Reason -X)" \
        "none|1 of 2 nodes has not reported; \"mpiacct doctor\" on a node shows what it holds"

    boot_node n1
    login scontrol update job="$requeued" StartTime=now+2
    wait_for_job "$requeued"
    eventually 30 same_as_sacct "$lost,$requeued" "$FACTS,End" -X
    has_state "$requeued" "NODE_FAIL COMPLETED"

    # What the crash left in RunDir is delivered a day later, and changes no end.
    touch -c -d '2 days ago' "$(node_dir n1)/run/$lost.n1"
    flush_nodes
    assert_as_sacct "$lost"
    same_as_sacct "$requeued" "$FACTS,End" -X
}

@test "no node has drained or holds a file" {
    assert_nodes_clean
}
