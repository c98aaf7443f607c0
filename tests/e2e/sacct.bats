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

setup_file() {
    ((EUID == 0)) || return 0
    CLUSTER_DBD=1 SLURM_SETTINGS='PartitionName=other Nodes=ALL OverSubscribe=FORCE:8' cluster_start 2
    login sacctmgr -i add account physics,biology
    login sacctmgr -i add qos urgent
    login sacctmgr -i add user alice,bob account=physics,biology qos=normal,urgent

    export FAILED ARRAY HET CANCELLED BEFORE AFTER
    BEFORE=$(date -d '-2 seconds' +%FT%T)
    as_user alice srun --monitor -A physics -J one -w n1 true
    FAILED=$(submit bob -A biology -p other --qos urgent -J two -N2 'srun -N1 -w n1 true; srun -N1 -w n1 false')
    ARRAY=$(submit alice -A biology -J array -w n2 --array 1-3 'srun true')
    HET=$(as_user bob srun --monitor -A physics -J het -w n1 printenv SLURM_JOB_ID : -A physics -w n2 true)
    CANCELLED=$(submit alice -A physics -J stopped -w n1 "touch $CLUSTER/work/started; exec sleep 300")
    eventually 60 test -e "$CLUSTER/work/started"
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
    selects 1 -s failed -j "$FAILED,$ARRAY"
    selects 2 -s F,ca -S "$BEFORE" -E "$AFTER"
    selects 8 -s R -S "$BEFORE" -E "$AFTER"
    selects 0 -s CD -S "$BEFORE"
    selects 0 -S now-2hours -E "$BEFORE"
    selects 8 -S "$(date -d "$BEFORE" +%m/%d/%y-%H:%M)" -E now+1day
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
