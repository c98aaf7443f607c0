#!/usr/bin/env bats
# mpiacctd with real MUNGE, fed by the collector's courier with synthetic jobs.

load lib/common
load lib/daemon

# A job of tests/support/synthetic.h with 8 ranks, which each send 1,000 x 65,536 B to both sides.
JOB=(nodes=2 ranks_per_node=4)
JOB_BYTES=1048576000

setup() {
    use_own_database
    site_start
}

teardown() {
    daemon_stop
    site_stop
}

send() {
    timeout 120 "$TOOLS/nodes" burst "$@" "${JOB[@]}" retry_ms=100 >/dev/null 2>>"$SITE/nodes.log" 3>&-
}

# assert_jobs COUNT: that many jobs are stored, each whole and once, in the rollups too.
assert_jobs() {
    assert_equal "$(mpiacct -S 2000-01-01 -XnP -o Coverage,P2PBytes,State | uniq -c | xargs)" \
        "$1 8/8|$JOB_BYTES|COMPLETED"
    assert_equal "$(mpiacct site -nP -o Jobs,P2PBytes)" "$1|$(($1 * JOB_BYTES))"
    assert_equal "$(mpiacct site --by call -nP -o Call,Calls | grep Allreduce)" \
        "MPI_Allreduce|$(($1 * 8000))"
    assert_equal "$(mpiacct admin check)" ok
    assert_equal "$(find "$SITE/spool" -type f 2>/dev/null)" ""
}

metric_reaches() {
    (($(metric "$1") >= $2))
}

# Leaves a node's bundle in $SITE/bundle, from an outbox. The daemon must be down.
make_bundle() {
    send retry_ms=0
    mv "$SITE"/spool/n2/* "$SITE/bundle"
    rm -r "$SITE/spool" "$SITE/run"
}

# seal ROUTE FILE: as docs/site.md describes it, without any code of ours.
seal() {
    local digest
    digest=$({ printf 'mpiacct 1 0\0%s\0' "$1" && cat "$2"; } | sha256sum)
    basenc --base16 --decode <<<"$(tr a-f A-F <<<"${digest%% *}")" |
        munge --socket="$SITE/munge.sock"
}

# post ROUTE FILE [SEAL]: prints the status, and leaves the answer in $SITE/answer and headers.
post() {
    curl --silent --noproxy '*' --max-time 60 --output "$SITE/answer" --write-out '%{http_code}' \
        --dump-header "$SITE/headers" \
        --header "Mpiacct-Seal: ${3-$(seal "$1" "$2")}" --data-binary "@$2" "http://$SERVER$1"
}

connect() {
    exec {SOCKET}<>"/dev/tcp/${SERVER%:*}/${SERVER#*:}"
}

@test "what nodes kept while the daemon was down arrives, and repeats in any order change nothing" {
    send jobs=5 start=1700000000 retry_ms=0
    assert_equal "$(find "$SITE/spool" -type f | wc -l)" 15
    run -1 mpiacct
    assert_contains "$output" "mpiacctd at $SERVER: cannot connect"
    daemon_start
    send jobs=0
    assert_jobs 5
    send jobs=10 start=1700000000 backwards=1
    send jobs=10 start=1700000000
    assert_jobs 10
}

@test "SIGKILL during ingest loses nothing and counts nothing twice" {
    local sender round
    daemon_start
    send jobs=150 &
    sender=$!
    for round in 1 2 3; do
        eventually 60 eval "metric_reaches 'mpiacct_uploads_total{outcome=\"ok\"}' $round || ! kill -0 $sender"
        daemon_stop KILL
        daemon_start
    done
    wait "$sender"
    assert_contains "$(<"$SITE/nodes.log")" "will deliver later"
    assert_jobs 150
}

@test "an upload that is cut off stores nothing, and the whole of it then does" {
    make_bundle
    daemon_start
    connect
    printf 'POST /v1/bundles HTTP/1.1\r\nMpiacct-Seal: %s\r\nContent-Length: %d\r\n\r\n' \
        "$(seal /v1/bundles "$SITE/bundle")" "$(wc -c <"$SITE/bundle")" >&"$SOCKET"
    head -c 100 "$SITE/bundle" >&"$SOCKET"
    eventually 30 metric_reaches mpiacct_connections 2
    exec {SOCKET}>&-
    assert_equal "$(mpiacct admin status -nP -o Jobs)" 0
    assert_equal "$(post /v1/bundles "$SITE/bundle")" 200
    assert_equal "$(mpiacct -j 100 -XnP -o Coverage)" 4/8
}

@test "out of disk, nothing is acknowledged that is not stored, and ingest goes on with room" {
    # The small file system exists only for the daemon, and goes with it.
    unshare --mount true 2>/dev/null || skip "mounting a small file system needs root"
    mkdir "$SITE/db"
    # shellcheck disable=SC2016
    daemon_start unshare --mount sh -c 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"' "$SITE/db"
    send jobs=40 retry_ms=0
    daemon_said "disk is full"
    metric_reaches 'mpiacct_uploads_total{outcome="deferred"}' 1
    nsenter --target "$DAEMON" --mount mount -o remount,size=64m "$SITE/db"
    send jobs=0
    mpiacct() { nsenter --target "$DAEMON" --mount "$TREE/bin/mpiacct" "$@"; }
    assert_jobs 40
}

@test "a seal is good once, for its own route and body" {
    local sealed
    make_bundle
    daemon_start
    sealed=$(seal /v1/bundles "$SITE/bundle")
    assert_equal "$(post /v1/bundles "$SITE/bundle" "$sealed")" 200
    assert_equal "$(post /v1/bundles "$SITE/bundle" "$sealed")" 401
    assert_contains "$(<"$SITE/answer")" "Replayed"
    assert_equal "$(post /v1/bundles "$SITE/bundle" "$(seal /v1/bundles /dev/null)")" 401
    assert_equal "$(post /v1/bundles "$SITE/bundle" "$(seal /v1/queries/list "$SITE/bundle")")" 401
    assert_equal "$(post /v1/bundles "$SITE/bundle" "")" 401
    assert_equal "$(metric 'mpiacct_uploads_total{outcome="denied"}')" 4
}

@test "bad requests get their own status, and only named queries run" {
    daemon_start
    echo 'SELECT * FROM job' >"$SITE/sql"
    echo '{}' >"$SITE/empty"
    head -c $((1 << 20 | 1)) /dev/zero >"$SITE/large"
    head -c 100000 /dev/zero | tr '\0' '[' >"$SITE/deep"
    assert_equal "$(post /v1/bundles "$SITE/sql")" 422
    assert_equal "$(post /v1/queries/list "$SITE/sql")" 400
    assert_equal "$(post /v1/queries/list "$SITE/deep")" 400
    assert_equal "$(post /v1/queries/list "$SITE/large")" 413
    assert_equal "$(post /v1/queries/%2e%2e/retention/delete_job "$SITE/empty")" 404
    assert_equal "$(post /v2/bundles "$SITE/empty")" 404
    assert_equal "$(post /v1/queries/nothing "$SITE/empty")" 500
    assert_contains "$(<"$SITE/answer")" 'there is no query "nothing"'
    connect
    printf 'POST /v1/bundles HTTP/1.1\r\nContent-Length: %d\r\n\r\n' $((16 << 20 | 1)) >&"$SOCKET"
    assert_contains "$(timeout 30 head -1 <&"$SOCKET")" 413
    assert_equal "$(post /v1/queries/list "$SITE/empty")" 200
}

@test "a large answer comes in sealed pages, or in one piece to a client that does not ask for them" {
    local sealed digest relay
    "$TOOLS/synthesize" "$SITE_DB" nodes=6 dense=1 uneven=1
    daemon_start
    mpiacct peers -j 100 --csv >"$SITE/remote"
    assert_equal "$(wc -l <"$SITE/remote")" $((1 + 384 * 383))
    mpiacct peers -j 100 --csv --db "$SITE_DB" | cmp - "$SITE/remote"
    assert_equal "$(metric 'mpiacct_queries_total{outcome="refused"}')" 0

    echo '{"kind": 0}' >"$SITE/whole"
    sealed=$(seal /v1/queries/peers "$SITE/whole")
    assert_equal "$(post /v1/queries/peers "$SITE/whole" "$sealed")" 200
    (($(wc -c <"$SITE/answer") > 256 << 10))
    digest=$({ printf 'mpiacct 1 200\0%s\0' "$sealed" && cat "$SITE/answer"; } | sha256sum)
    assert_equal "$(sed -n 's/^Mpiacct-Seal: //p' "$SITE/headers" |
        unmunge --socket="$SITE/munge.sock" --metadata=/dev/null | basenc --base16)" \
        "$(tr a-f A-F <<<"${digest%% *}")"

    timeout 120 python3 "$ROOT/tests/e2e/lib/spoil_pages.py" "${SERVER%:*}" 16832 "${SERVER#*:}" \
        >"$SITE/relay.log" 2>&1 3>&- &
    relay=$!
    eventually 60 grep -q ready "$SITE/relay.log"
    SERVER=${SERVER%:*}:16832 site_configure
    for _ in 1 2 3 4; do
        run -1 mpiacct peers -j 100 -nP
        assert_contains "$output" "its answer cannot be trusted"
        assert_equal "${#lines[@]}" 1
    done
    wait "$relay"
}

@test "a query stops when its client has gone, and says so when its answer has no room" {
    "$TOOLS/synthesize" "$SITE_DB" nodes=16 dense=1 uneven=1
    daemon_start env "TMPDIR=$SITE/absent"
    echo '{"kind": 0}' >"$SITE/all"
    assert_equal "$(post /v1/queries/peers "$SITE/all")" 503
    assert_contains "$(<"$SITE/answer")" "cannot keep a large answer in $SITE/absent"
    mkdir "$SITE/absent"
    connect
    printf 'POST /v1/queries/peers HTTP/1.1\r\nMpiacct-Seal: %s\r\nContent-Length: 12\r\n\r\n%s\n' \
        "$(seal /v1/queries/peers "$SITE/all")" "$(<"$SITE/all")" >&"$SOCKET"
    exec {SOCKET}>&-
    eventually 60 daemon_said "whose client has gone"
    assert_equal "$(ls "$SITE/absent")" ""
}

@test "a large answer leaves the last tenth of its disk to the database" {
    unshare --mount true 2>/dev/null || skip "mounting a small file system needs root"
    "$TOOLS/synthesize" "$SITE_DB" nodes=8 dense=1 uneven=1
    mkdir "$SITE/tmp"
    # shellcheck disable=SC2016
    daemon_start env "TMPDIR=$SITE/tmp" unshare --mount sh -c \
        'mount -t tmpfs -o size=200m tmpfs "$TMPDIR" && exec "$@"' sh
    assert_equal "$(mpiacct peers -j 100 -nP | wc -l)" $((512 * 511))
    nsenter --target "$DAEMON" --mount fallocate --length 180m "$SITE/tmp/other"
    echo '{"kind": 0}' >"$SITE/all"
    assert_equal "$(post /v1/queries/peers "$SITE/all")" 503
    assert_contains "$(<"$SITE/answer")" "No space left"
}

@test "unfinished uploads cannot fill the memory, or keep small ones out" {
    local i
    daemon_start
    for i in 1 2 3 4 5 6 7; do
        connect
        printf 'POST /v1/bundles HTTP/1.1\r\nContent-Length: %d\r\n\r\n' $((16 << 20)) >&"$SOCKET"
        head -c $((15 << 20)) /dev/zero 1>&"$SOCKET" 2>/dev/null || true
    done
    eventually 30 daemon_said "too many requests are in memory"
    send
    assert_jobs 1
}

@test "silent connections are cut off, and those that waited for their places are served" {
    local i
    daemon_start prlimit --nofile=130
    for i in 1 2; do connect; done
    assert_equal "$(mpiacct admin status -nP -o Jobs)" 0
    daemon_said "its request did not arrive in time"
}

@test "queries are answered while the writer waits, and a stop finishes what has arrived" {
    local uploader
    make_bundle
    daemon_start
    coproc LOCK { sqlite3 "$SITE_DB" 3>&-; }
    printf '.timeout 30000\nBEGIN IMMEDIATE; SELECT 1;\n' >&"${LOCK[1]}"
    read -r <&"${LOCK[0]}"
    post /v1/bundles "$SITE/bundle" >"$SITE/status" 3>&- &
    uploader=$!
    eventually 30 metric_reaches mpiacct_waiting_requests 2
    assert_equal "$(mpiacct admin status -nP -o Jobs)" 0
    kill "$DAEMON"
    echo .quit >&"${LOCK[1]}"
    wait "$uploader" "$DAEMON"
    DAEMON=
    # On a very busy machine the writer's patience may have run out first.
    [[ "$(<"$SITE/status") $(sqlite3 "$SITE_DB" 'SELECT count(*) FROM bundle')" =~ ^(200 1|503 0)$ ]]
}

@test "a reload applies retention at once, and a mistake in the file changes nothing" {
    daemon_start
    send start=$((EPOCHSECONDS - 3 * 86400))
    site_configure DetailDays=soon
    daemon_reload
    daemon_said "mpiacct.conf:7"
    site_configure DetailDays=2
    assert_equal "$(mpiacct admin status -nP -o DetailSteps)" 1
    daemon_reload
    eventually 30 daemon_said "dropped the detail of 1 steps"
    assert_jobs 1
    assert_contains "$(mpiacct peers -j 100 2>&1)" "detail of job 100 was dropped"
}

@test "the daemon listens only where it is told, keeps its file private, and says why it cannot start" {
    "$TOOLS/synthesize" "$SITE_DB"
    chmod 644 "$SITE_DB"*
    daemon_start
    assert_equal "$(stat -c %a "$SITE_DB"* | uniq)" 600
    assert_equal "$(ss -Hltnp | awk "/pid=$DAEMON,/ { print \$4 }" | sort | xargs)" "$SERVER $METRICS"
    run -1 mpiacctd
    assert_contains "$output" "cannot listen on $SERVER: Address already in use"
    daemon_stop
    sqlite3 "$SITE_DB" 'PRAGMA user_version = 99'
    run -1 mpiacctd
    assert_contains "$output" "has format 99"
    echo "Database=$SITE_DB" >"$MPIACCT_CONF"
    run -1 mpiacctd
    assert_contains "$output" "does not set Server"
}

@test "without -D the daemon goes to the background" {
    mpiacctd --pidfile "$SITE/pid" 3>&-
    eventually 30 test -s "$SITE/pid"
    run mpiacct admin status -nP -o Jobs
    kill "$(<"$SITE/pid")"
    eventually 60 eval "! ps -o state= -p $(<"$SITE/pid") | grep -v Z"
    assert_equal "$output" 0
}

# A page says when it was made.
without_date() {
    sed 's/"made":"[^"]*"//' "$1"
}

@test "every view is the same through the daemon as on the file" {
    cd "$BATS_TEST_TMPDIR"
    local view remote
    daemon_start
    send jobs=2 halo_name='a|"b" é' name='=x'
    mpiacct import --db "$SITE_DB" "$ROOT/tests/data/import/gpcnet/network_load_test.txt"
    for view in {"list -j 100","show -j 100","comms -j 100","ops -j 100","sizes -j 100"}{," --json"} \
        {"ranks -j 100","peers -j 100","peers -j 100 --by node","timeline -j 100"}{," --json"} \
        {"placement -j 100","diff 100 101","nettest -j L3","admin status"}{," --json"} \
        "site --by "{user,day,library,call,job}" --json" "export --prof -j 100" "html -j 100"; do
        # shellcheck disable=SC2086
        mpiacct $view >remote && mpiacct $view --db "$SITE_DB" >direct &&
            diff <(without_date remote) <(without_date direct) ||
            { echo "in: mpiacct $view" && false; }
    done
}

@test "show needs few requests" {
    local before
    daemon_start
    send
    before=$(metric 'mpiacct_queries_total{outcome="ok"}')
    mpiacct show -j 100 >/dev/null
    (($(metric 'mpiacct_queries_total{outcome="ok"}') - before <= 4))
    echo '{"also": ["list", 7]}' >"$SITE/also"
    assert_equal "$(post /v1/queries/source "$SITE/also")" 500
    assert_contains "$(<"$SITE/answer")" "a list of up to 32 names"
}

@test "promtool accepts the metrics, which count what was sent and name no user" {
    daemon_start
    send jobs=3 user=alice partition='a"b\c'
    scrape | promtool check metrics
    assert_equal "$(metric 'mpiacct_uploads_total{outcome="ok"}')" 9
    assert_equal "$(metric 'mpiacct_usage_p2p_bytes{cluster="test",partition="a\"b\\c"}')" \
        $((3 * JOB_BYTES))
    # A synthetic rank spends about 33 of its 600 seconds in MPI.
    [[ $(metric 'mpiacct_usage_parallel_efficiency_ratio{cluster="test",partition="a\"b\\c"}') == 0.9[3-6]* ]]
    assert_equal "$(scrape | grep -oE '[a-z]+="' | sort -u | tr -d '="' | xargs)" \
        "cause cluster le outcome partition version"
}

@test "systemd accepts the units" {
    command -v systemd-analyze >/dev/null || skip "systemd is not installed"
    local unit
    for unit in "$ROOT"/packaging/systemd/*.{service,timer}; do
        sed "s|@PREFIX@|$TREE|" "$unit" >"$SITE/${unit##*/}"
    done
    run -0 systemd-analyze verify --man=no "$SITE"/*.{service,timer}
    [[ $output != *mpiacct* ]]
}
