#!/usr/bin/env bats
# A site upgrades piece by piece, with jobs running. Here its old pieces are the first release's.

load ../e2e/lib/common
load ../e2e/lib/cluster
load ../e2e/lib/frozen

RELEASE=1b15083

setup_file() {
    local status=0
    OLD=$("$ROOT/tests/rig/release.sh" $RELEASE) || status=$?
    export OLD
    ((status != 77)) || return 0
    ((status == 0))
    cluster_start 2
}

setup() {
    [[ -n $OLD ]] || skip "the history lacks $RELEASE, so only the frozen sample is tested"
    cluster_enter
    use_server
    KNOWN_ANSWER=$(program known_answer.openmpi)
}

teardown() {
    [[ -z ${CLUSTER:-} || ! -e $CLUSTER/mpiacctd.pid ]] || server_stop
}

teardown_file() {
    cluster_stop
}

# put TREE PATH...: replaces those parts of the installation as a package does, with new files.
put() {
    (cd "$1" && cp -R --parents --remove-destination "${@:2}" "$INSTALLED")
    chmod -R go+rX "$INSTALLED"
}

# run_server TREE
run_server() {
    put "$1" sbin
    server_start
}

server_stop() {
    server_signal TERM
    eventually 60 test ! -e "/proc/$(<"$CLUSTER/mpiacctd.pid")/exe"
    rm "$CLUSTER/mpiacctd.pid"
}

# Prints the id of a job that has run known_answer on both nodes.
run_job() {
    local job
    job=$(allocate --ntasks=4) &&
        login srun --jobid="$job" --monitor --mpi=pmix -N2 -n4 "$KNOWN_ANSWER" >&2 &&
        release "$job" && echo "$job"
}

# assert_known_answer JOB [RUNS]
assert_known_answer() {
    local runs=${2:-1}
    assert_equal "$(login mpiacct -XnP -j "$1" -o Data,P2PBytes,CollBytes)" \
        "complete|$((runs * 4010000))|$((runs * 401024))"
}

@test "released nodes deliver to this server, and either client reads it" {
    put "$OLD" lib bin
    run_server "$TREE"
    job=$(run_job)
    assert_known_answer "$job"
    put "$TREE" bin
    assert_known_answer "$job"
    assert_nodes_clean
}

@test "these nodes keep their bundles for a released server, and block nothing behind them" {
    rm -rf "$CLUSTER/site"
    put "$TREE" lib bin
    run_server "$OLD"
    job=$(run_job)
    spool=$(node_dir n1)/spool
    waiting=$(ls "$spool"/*.bundle)

    # An outbox is delivered newest first, so these released bundles are behind the others.
    (cd "$BATS_TEST_TMPDIR" && unpack 1)
    count=0
    for bundle in "$BATS_TEST_TMPDIR"/bundles/*.bundle; do
        cp "$bundle" "$spool/$((1000000000000000000 + count++))-1-1-0.bundle"
    done
    run -75 on_node n1 "$COLLECTOR" flush
    assert_contains "$output" "upgrade mpiacct"
    assert_equal "$(ls "$spool"/*.bundle)" "$waiting"
    assert_equal "$(sqlite3 -readonly "$SITE_DB" 'SELECT count(*) FROM v1_jobs')" 3
    assert_equal "$(login mpiacct -XnP -j 1 -o P2PBytes)" 4010000

    server_stop
    run_server "$TREE"
    flush_nodes
    assert_equal "$(sqlite3 -readonly "$SITE_DB" "SELECT count(*), sum(p2p_bytes) FROM v1_steps
        WHERE job_key = 4 AND data = 'complete'")" "1|4010000"
    assert_nodes_clean
}

@test "a step that the released plugin and probe began ends in this collector" {
    rm -rf "$CLUSTER/site"
    put "$OLD" lib bin
    run_server "$TREE"
    job=$(allocate --ntasks=4)
    login srun --jobid="$job" --monitor --mpi=pmi2 -N2 -n4 sh -c \
        "$(program known_answer.mpich) && touch ran.\$SLURM_PROCID &&
         until [ -e upgraded ]; do sleep 0.2; done" &
    eventually 120 ls ran.{0,1,2,3}
    put "$TREE" lib bin
    touch upgraded
    wait $!
    release "$job"
    assert_known_answer "$job"
    assert_nodes_clean
}

@test "the released shim runs a program on these back ends, and its figures are right or explained" {
    rm -rf "$CLUSTER/site"
    put "$TREE" lib bin
    put "$OLD" lib/mpiacct/libmpiacct.so
    run_server "$TREE"
    job=$(run_job)
    IFS='|' read -r bytes reason <<<"$(login mpiacct -XnP -j "$job" -o P2PBytes,Reason)"
    if [[ -n $bytes ]]; then assert_known_answer "$job"; else assert_contains "$reason" upgraded; fi
    assert_nodes_clean
}

@test "the released client gets from this server what it got from its own" {
    rm -rf "$CLUSTER/site"
    put "$OLD" bin
    (cd "$BATS_TEST_TMPDIR" && unpack 1)
    login install -d -m 700 -o mpiacct "$CLUSTER/site"
    login install -m 600 -o mpiacct "$BATS_TEST_TMPDIR/mpiacct.db" "$SITE_DB"
    {
        echo 'set -ex'
        sed -n 's/^\$ mpiacct/mpiacct/p' "$ROOT/tests/data/formats/1/database.txt"
        printf 'mpiacct %s\n' 'show -j 1' 'diff 1 1' 'peers -j 1 --by=node' 'placement -j 1' \
            'rcache -j 2' 'nettest -j 3' 'site -S 2020-01-01 -E 2099-01-01' \
            'site -S 2020-01-01 -E 2099-01-01 --by=call'
    } >reports.sh

    run_server "$OLD"
    login sh reports.sh >before.txt
    grep -q '|MPI_COMM_WORLD|4|0-3|' before.txt
    server_stop
    run_server "$TREE"
    login sh reports.sh >after.txt
    diff before.txt after.txt
    login mpiacct html -j 1 --output=page.html
    grep -q MPI_COMM_WORLD page.html
}
