# mpiacct-nettest on one machine, with its traffic on loopback.
# shellcheck disable=SC2034

SIMULATED_MPI=$BUILD/tests/nettest/mpi.so
SIMULATED_UCP=$BUILD/tests/nettest/ucp.so

# The sanitizers' own library need not come first for what is preloaded here.
export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0

use_loopback() {
    use_own_database
    unset TERM
    export UCX_TLS=tcp UCX_NET_DEVICES=lo
    cd "$BATS_TEST_TMPDIR" || return
}

is_listening() {
    [[ -n $(ss --no-header --listening --tcp "sport = $PORT") ]]
}

choose_port() {
    PORT=$((10000 + RANDOM % 10000))
    while is_listening; do ((PORT++)); done
}

# serve [NAME=VALUE...]: starts a server of "pair" with these variables. It writes to server.log.
serve() {
    choose_port
    env "$@" mpiacct-nettest pair --listen 127.0.0.1 --port "$PORT" --timeout 60 >server.log 2>&1 3>&- &
    SERVER_PID=$!
}

# client [NAME=VALUE...] [OPTION...]: runs a client of that server, under RECORDER if that is set.
client() {
    local variables=()
    while [[ ${1:-} == [A-Z]*=* ]]; do variables+=("$1") && shift; done
    # shellcheck disable=SC2086
    timeout 120 ${RECORDER:-} env "${variables[@]}" mpiacct-nettest pair 127.0.0.1 --port "$PORT" --time 60 "$@"
}

# server_ends STATUS
server_ends() {
    local status=0
    wait "$SERVER_PID" || status=$?
    SERVER_PID=
    assert_equal "$status" "$1" || { cat server.log >&2 && false; }
}

stop_server() {
    [[ -z ${SERVER_PID:-} ]] || kill -KILL "$SERVER_PID" 2>/dev/null || true
}

# results FIELDS [OPTION...]: the last job's rows on one line, with figures rounded to two decimals.
results() {
    mpiacct nettest -j last -nP -o "$@" |
        awk -F'|' -v OFS='|' '{ for (i = 1; i <= NF; i++) if ($i ~ /^[0-9]+\.[0-9]+$/) $i = sprintf("%.2f", $i) + 0 } 1' CONVFMT=%.10g OFMT=%.10g |
        paste -sd ' '
}
