#!/usr/bin/env bats
# Scheduled network tests, mpiacctd and Prometheus, on four nodes under two switches.
# Runs alone: on two cores, another test would look like a slow network.

load lib/common
load lib/cluster

# Open MPI leaks inside mpiacct-nettest.
export ASAN_OPTIONS=detect_leaks=0

setup_file() {
    CLUSTER_SWITCHES=2 SLURM_SETTINGS='PreemptType=preempt/partition_prio
PreemptMode=CANCEL
PartitionName=scavenge Nodes=ALL PriorityTier=0' cluster_start 4
    [[ -n ${CLUSTER:-} ]] || return 0
    use_server MetricsAddress=127.0.0.1:16831
    server_start
    cat >prometheus.yml <<END
global: {scrape_interval: 500ms, evaluation_interval: 500ms}
rule_files: [$INSTALLED/share/mpiacct/alerts.yml]
scrape_configs: [{job_name: mpiacct, static_configs: [{targets: ["127.0.0.1:16831"]}]}]
END
    # In the login node's namespace, with which it ends.
    "$RIG" exec "$CLUSTER" prometheus --config.file=prometheus.yml --storage.tsdb.path=series \
        --web.listen-address=127.0.0.1:19090 </dev/null >"$CLUSTER/log/prometheus.out" 2>&1 3>&- &
    disown
}

setup() {
    cluster_enter
    WATCH=("$INSTALLED/lib/mpiacct/mpiacct-watch" --partition=scavenge)
    export OMPI_MCA_osc=^ucx
}

teardown_file() {
    cluster_stop
}

# ask QUERY: prints the series that Prometheus answers with, as JSON.
ask() {
    login curl --silent --noproxy '*' --data-urlencode "query=$1" 127.0.0.1:19090/api/v1/query |
        jq --exit-status --compact-output 'select(.status == "success").data.result'
}

has_series() {
    [[ $(ask "$1") == '[{'* ]]
}

has_none() {
    [[ $(ask "$1") == '[]' ]]
}

# Runs a scheduled test, and returns once Prometheus has its result and has judged it.
watch_once() {
    local since=$EPOCHREALTIME
    wait_for_jobs
    as_user mpiacct "${WATCH[@]}" --time=3 &&
        eventually 60 has_series "min_over_time(mpiacct_nettest_last_time_seconds[2s]) > $since"
}

# watch_until COMMAND...: the machine's own load can make a free link look slow, or cut a test short.
watch_until() {
    for _ in {1..8}; do
        watch_once && "$@" && return
    done
    ask ALERTS && false
}

@test "an alert fires while an uplink is throttled, and clears afterwards" {
    "$RIG" throttle "$CLUSTER" leaf2 40mbit
    watch_until has_series 'ALERTS{alertname="MpiacctSlowUplink",alertstate="firing",switch="leaf2"}'
    # 40 Mbit/s is 5 MB/s, and the throttle lets a short burst through.
    has_series 'mpiacct_nettest_uplink_bytes_per_second{switch="leaf2"} < 1.5 * 5e6'
    "$RIG" throttle "$CLUSTER" leaf2 off
    watch_until has_none ALERTS
    assert_equal "$(login mpiacct -a -X -nP -o JobName,User,NodeList | sort -u)" "mpiacct-watch|mpiacct|n[1-4]"
}

@test "Prometheus answers each query of the dashboard, and has each metric that a query or rule names" {
    local shared=$INSTALLED/share/mpiacct name
    jq -r '.panels[].targets[].expr | gsub("[$]cluster"; ".*") | gsub("[$]__rate_interval"; "1m") |
        "url=127.0.0.1:19090/api/v1/query?query=\(@uri)"' "$shared/dashboard.json" >queries
    assert_equal "$(login curl --silent --globoff --noproxy '*' --config queries | jq -r .status)" \
        "$(sed 's/.*/success/' queries)"
    has_series "$(jq -r '.panels[] | select(.title | startswith("Across an uplink")).targets[0].expr' \
        "$shared/dashboard.json" | sed 's/[$]cluster/test/')"

    login curl --silent --noproxy '*' 127.0.0.1:16831/metrics >scraped
    promtool check metrics <scraped
    grep -ohE 'mpiacct_[a-z_]+' "$shared"/{dashboard.json,alerts.yml} >names
    while read -r name; do
        assert_contains "$(<scraped)" "# TYPE ${name%_bucket} "
    done <names
}

test_runs() {
    [[ $(login squeue --noheader --name=mpiacct-watch --format='%T %l') == "RUNNING 1:00" ]]
}

@test "a user's job preempts the test" {
    wait_for_jobs
    printf '#!/bin/sh\nexec sleep 300\n' | install /dev/stdin stuck
    as_user mpiacct "${WATCH[@]}" --program="$PWD/stuck" 3>&- &
    eventually 60 test_runs
    as_user alice srun -N4 true
    wait $! || true
    assert_contains "$(login squeue --noheader --states=all --name=mpiacct-watch --format=%T)" PREEMPTED
}

requests_to_slurmctld() {
    login sdiag | grep -E 'REQUEST_(BUILD_INFO|UPDATE_NODE) ' || true
}

@test "dropped bundles reach the health check and an alert, and no node drains" {
    mkdir bin
    printf '#!/bin/sh\ncat\n' | install /dev/stdin bin/logger
    health=(env "PATH=$PWD/bin:$PATH" "$INSTALLED/lib/mpiacct/mpiacct-health")
    use_server MetricsAddress=127.0.0.1:16831 EndCheckInterval=0
    server_signal HUP
    assert_contains "$(on_node n2 mpiacct doctor --quick -nP -o Check,Detail)" "network|"

    install -d -m 700 "$(node_dir n2)/spool"
    echo 3 >"$(node_dir n2)/spool/lost"
    before=$(requests_to_slurmctld)
    run -0 on_node n2 "${health[@]}"
    assert_contains "$output" "fault: outbox: it was full, and lost 3 bundle(s)"
    assert_equal "$(requests_to_slurmctld)" "$before"
    assert_nodes_up

    login srun --monitor -w n2 true
    eventually 60 has_series 'ALERTS{alertname="MpiacctBundlesDropped"}'
    has_series 'mpiacct_node_dropped_bundles{node="n2"} == 3'
}
