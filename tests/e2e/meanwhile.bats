#!/usr/bin/env bats
# Reports of a job whose nodes are still delivering: a bundle is stored between any two queries.

load lib/common
load lib/daemon
load lib/output

# Each rank of tests/support/synthetic.h sends 1,000 messages to both sides, and one to a third.
# The run is so short that its time in MPI makes findings.
JOB="nodes=2 ranks_per_node=4 start=1700000000 seconds=40 evidence=1 uneven=1"
WARNING="changed while it was read; figures may disagree"

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
    DB=$XDG_DATA_HOME/mpiacct/mpiacct.db
    export INTERRUPT_PLAN=$PWD/plan ASAN_OPTIONS=verify_asan_link_order=0
    INTERRUPTED=(env "LD_PRELOAD=$BUILD/tests/meanwhile/interrupt.so")
    job=100
}

teardown() {
    daemon_stop
    site_stop
}

# storing KEY=VALUE...: the command that stores those parts of $job.
storing() {
    echo "LD_PRELOAD= $TOOLS/synthesize $DB $* job=$job $JOB"
}

store() {
    sh -c "$(storing "$@")"
}

# plan QUERY COMMAND: runs it just before that query, counting from now.
plan() {
    printf '%5d %s' "$1" "$2" >plan
}

was_carried_out() {
    (($(awk '{ print $1 }' plan) <= 0))
}

report() {
    "${INTERRUPTED[@]}" mpiacct "$@" -j "$job" 2>notices | sed -E 's/"made": ?"[^"]*"//'
    return "${PIPESTATUS[0]}"
}

# at_each_query CHECK ARGUMENT...: for each query of that report, a job's second node reports just
# before it. CHECK then finds the report in "during", and an undisturbed one in "after".
at_each_query() {
    local query
    for ((query = 1; ; query++)); do
        job=$((job + 1))
        store only_node=0
        store only_node=1
        plan "$query" "$(storing only_node=2)"
        report "${@:2}" >during
        was_carried_out || break
        mv notices notices.during
        report "${@:2}" >after
        "$1" || { echo "in: mpiacct ${*:2}, at query $query" && false; }
    done
    ((query > 2))
}

is_as_after() {
    diff during after && diff notices.during notices
}

is_as_after_or_says_so() {
    grep -qF "the data of job $job $WARNING" notices.during || is_as_after
}

@test "show and the page are of one moment" {
    at_each_query is_as_after show
    assert_contains "$(<after)" "Messages     17000 with"
    at_each_query is_as_after show --summary
    at_each_query is_as_after show --document
    at_each_query is_as_after html
}

@test "a script's summary has every node that reports while it waits" {
    local query batch_step=4294967291
    for query in 2 3 4; do
        job=$((job + 1))
        store step=$batch_step only_node=1
        plan "$query" "$(storing step=$batch_step only_node=2)"
        run "${INTERRUPTED[@]}" mpiacct show --summary -j "$job.batch"
        assert_contains "$output" "8 ranks on 2 nodes"
        assert_contains "$output" "messages: 17000 with"
    done
}

@test "show is of one moment through the daemon too, which answers several queries at once" {
    site_start
    DB=$SITE_DB
    daemon_start "${INTERRUPTED[@]}"
    at_each_query is_as_after show
}

@test "a table is of one moment, or a notice says that it may not be" {
    local view
    for view in comms ops ranks peers timeline callsites; do
        at_each_query is_as_after_or_says_so "$view"
    done
}

is_as_after_or_left_out() {
    if grep -qF "job $job is left out" notices.during; then
        assert_equal "$(<during)" ""
    else
        is_as_after
    fi
}

@test "findings divides no cost of later nodes by the time of earlier ones" {
    at_each_query is_as_after_or_left_out findings -nP -o Kind,Cost,CostPct
    assert_contains "$(<after)" imbalance
    JOB+=" hung=1"
    at_each_query is_as_after_or_left_out findings -nP -o Kind,Cost,CostPct
    # Each rank waits for a quarter of its run.
    assert_equal "$(awk -F'|' '$1 == "deadlock" { printf "%.0f", $3 }' after)" 25
}

@test "a job that changes at every query is reported all the same, with a warning" {
    cat >next_node <<END
node=\$((\$(cat node) + 1))
echo \$node >node
$(storing nodes=200 'only_node=$node')
printf '%5d %s' 1 "sh next_node" >plan
END
    echo 0 >node
    sh next_node
    assert_contains "$(report show)" "Messages"
    assert_equal "$(<notices)" "mpiacct: the data of job 100 $WARNING"
    assert_contains "$(report html)" "Make this page again: the data of job 100 $WARNING."
    "$TOOLS/synthesize" "$DB" job=7
    run "${INTERRUPTED[@]}" mpiacct diff 100 7
    assert_contains "$output" "job 100 $WARNING"
    assert_lacks "$output" "job 7 $WARNING"
    run "${INTERRUPTED[@]}" mpiacct diff 100 last
    assert_contains "$output" "job 100 $WARNING"
    assert_lacks "$output" "your last job"
}

@test "other jobs, and other steps of the job, disturb nothing" {
    store
    plan 3 "$(storing step=1 only_node=1) && $(job=101 storing)"
    run "${INTERRUPTED[@]}" mpiacct comms -j 100.0
    was_carried_out
    assert_equal "$output" "$(mpiacct comms -j 100.0)"
}

@test "the last job stays one job when another is stored meanwhile" {
    store
    plan 4 "$(job=101 storing nodes=3)"
    run "${INTERRUPTED[@]}" mpiacct show
    assert_equal "$output" "$(mpiacct show -j 101)"
    plan 3 "$(job=102 storing)"
    run "${INTERRUPTED[@]}" mpiacct comms
    assert_contains "$output" "your last job, or its data, $WARNING"
}
