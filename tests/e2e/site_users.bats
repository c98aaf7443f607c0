#!/usr/bin/env bats
# mpiacctd as its own user on a cluster: what each user sees, and what it writes to slurmdbd.
# shellcheck disable=SC2086

load lib/common
load lib/output
load lib/cluster

VIEWS=(list show comms ops sizes ranks peers "peers --by node" timeline placement rcache nettest
    html "export --prof" "diff 9001" scaling findings "findings --by=kind")
KEYS=(account user app partition cluster day month library call job)

setup_file() {
    CLUSTER_DBD=1 cluster_start 2
    [[ -n ${CLUSTER:-} ]] || return 0
    use_server AdminGroup=mpiadmin
    server_start
    install -m 755 "$TOOLS/nodes" "$CLUSTER/programs"
    upload root job=9001 user=alice uid="$(login id -u alice)"
    all_sums alice >alone
    upload mpiacct job=9002 jobs=2 user=bob uid="$(login id -u bob)" \
        account=secret name=secret app=secret partition=secret halo_name=secret
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

# upload USER KEY=VALUE...: sends a synthetic job as the collector would, but as that user.
upload() {
    printf '%s\n' Server=ctl:16830 ServiceUser=mpiacct "MungeSocket=$CLUSTER/munge/sock" \
        "RunDir=$PWD/$1/run" "SpoolDir=$PWD/$1/spool" CollectTimeout=120 >"$1.conf"
    as_user "$1" env "MPIACCT_CONF=$1.conf" "$CLUSTER/programs/nodes" burst "${@:2}" \
        nodes=2 ranks_per_node=4 start=1700000000 retry_ms=0
}

all_sums() {
    as_user "$1" sh -ec 'for key; do mpiacct site --by $key --json; done' sh "${KEYS[@]}" 2>/dev/null
}

jobs_seen_by() {
    as_user "$1" mpiacct -S 2023-01-01 -E 2024-01-01 -XnP -o JobID "${@:2}" | xargs
}

reload() {
    use_server AdminGroup=mpiadmin "$@"
    : >"$CLUSTER/log/mpiacctd.out"
    server_signal HUP
    eventually 30 grep -q reloaded "$CLUSTER/log/mpiacctd.out"
}

# all_views USER JOB: all that is said of that job, with exit statuses, and JOB for its id.
all_views() {
    # shellcheck disable=SC2016
    as_user "$1" sh -c 'for view; do
        case $view in diff*) mpiacct $view $0 ;; *) mpiacct $view -j $0 ;; esac; echo "status $?"
    done' "$2" "${VIEWS[@]}" 2>&1 | sed "s/$2/JOB/g"
}

@test "users list their own jobs, and root, the service user and the admin group all" {
    assert_equal "$(jobs_seen_by alice -a)" 9001
    assert_silent jobs_seen_by alice -u bob
    assert_silent jobs_seen_by alice -a -A secret
    assert_equal "$(jobs_seen_by bob -a)" "9002 9003"
    for user in root mpiacct carol; do
        assert_equal "$(jobs_seen_by $user -a)" "9001 9002 9003"
    done
    assert_silent jobs_seen_by carol
    assert_equal "$(jobs_seen_by carol -u bob) $(jobs_seen_by carol -a -A physics)" "9002 9003 9001"
}

@test "in every view, another user's job is like one that never ran" {
    assert_equal "$(all_views alice 9002)" "$(all_views alice 9999)"
    assert_contains "$(all_views carol 9002)" secret
}

@test "another user's jobs change no rollup or count" {
    assert_same "$(all_sums alice)" "$(<alone)"
    assert_contains "$(all_sums carol)" secret
    run -0 as_user alice mpiacct site -u bob -nP
    assert_equal "$output" "mpiacct: this covers your own jobs only, since the site keeps the others private"
    assert_equal "$(as_user alice mpiacct admin status -nP -o Scope,Jobs,Size)" "own|1|"
}

@test "a user can neither open the file nor upload" {
    run -1 as_user alice mpiacct -a --db "$SITE_DB"
    assert_contains "$output" "Permission denied"
    run -1 as_user alice mpiacct admin backup copy.db
    assert_contains "$output" "Permission denied"
    for user in alice carol; do
        run -0 upload $user job=9004 user=bob uid="$(login id -u bob)"
        assert_contains "$output" "only root and ServiceUser may upload"
    done
    assert_equal "$(jobs_seen_by root -a)" "9001 9002 9003"
}

@test "a node keeps its bundles when the answer is not from the service user" {
    printf '%s\n' Server=ctl:16832 "Database=$PWD/bob/own.db" "MungeSocket=$CLUSTER/munge/sock" >bob.conf
    as_user bob mpiacctd --conf bob.conf --pidfile bob.pid
    sed s/16830/16832/ root.conf >mistaken.conf
    run -0 login env MPIACCT_CONF=mistaken.conf "$CLUSTER/programs/nodes" burst nodes=1 retry_ms=0
    kill "$(<bob.pid)"
    assert_contains "$output" "which is neither root nor ServiceUser"
    assert_equal "$(find root/spool -type f | wc -l)" 2
}

@test "PrivateData=no opens everything, until it is taken back" {
    reload PrivateData=no
    assert_equal "$(jobs_seen_by alice -a)" "9001 9002 9003"
    assert_same "$(all_sums alice)" "$(all_sums root)"
    reload
    assert_equal "$(jobs_seen_by alice -a)" 9001
}

# has_comments JOBS TEXT, with the shares of time left out.
has_comments() {
    assert_equal "$(as_user alice sacct -XnP -j "$1" -o JobID,AdminComment |
        sed -E 's/ (mpi|eff|lb|comm)=~?[0-9.]+%/ \1/g' | sort)" "$2"
}

@test "plain sacct shows a job's summary once the daemon has the right, and only on that job" {
    local array parts run
    # 4,010,000 and 401,024 bytes: see tests/programs/known_answer.c.
    local summary="mpiacct: mpi p2p=3.8m offnode=100.0% coll=391.6k eff lb comm"
    run="srun --monitor --mpi=pmix -N2 -n4 $(program known_answer.openmpi)"
    reload AdminComment=yes
    # The array's last task, like a heterogeneous job's first part, has the id of the whole.
    array=$(as_user alice sbatch --parsable -N2 --array=1-2 --wrap "[ \$SLURM_ARRAY_TASK_ID = 1 ] || $run")
    wait_for_jobs
    eventually 60 grep -q "needs AdminLevel=" "$CLUSTER/log/mpiacctd.out"
    login sacctmgr -i add account service
    login sacctmgr -i add user mpiacct account=service adminlevel=Admin
    printf '#!/bin/sh\n%s\n' "${run/-N2/--het-group=0 -N1}" >parts
    parts=$(as_user alice sbatch --parsable -N1 : -N1 parts)
    eventually 120 has_comments "$array" "${array}_1|"$'\n'"${array}_2|$summary"
    eventually 120 has_comments "$parts" "$parts+0|${summary/100.0/0.0}"$'\n'"$parts+1|"
    assert_nodes_up
}
