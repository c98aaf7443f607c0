#!/usr/bin/env bats
# mpiacct-nettest pair. Exact figures are those of the simulated network of tests/nettest/ucp.c:
# a message takes 100 usec, and 1 usec more for each 1,048.576 bytes.

load lib/common
load lib/nettest

setup() {
    use_loopback
    RECORDER='mpiacct run --'
    SIMULATED=LD_PRELOAD=$SIMULATED_UCP
}

teardown() {
    stop_server
}

# pair ARGUMENT...: a whole run that succeeds, with these for the client.
pair() {
    serve
    client "$@"
    server_ends 0
}

@test "latency is half a round trip, and bandwidth is what arrives" {
    pair "$SIMULATED" --iterations 3 --window 4
    assert_equal "$(results Test,Size,Units,Samples,Avg,Median,P999,MsgUsec)" \
        'tag-latency|8|usec|3|50|50|50|50 tag-bandwidth|1048576|MiB/s|3|909.09|909.09|909.09|1100'
    assert_equal "$(results Mode,NNodes,Ranks,UCX,Settings --by run)" \
        "pair|1|2|$(pkg-config --modversion ucx)|one way, polling, window 4, reused buffers"
    assert_contains "$(<server.log)" 'which has the results'
}

@test "both ways at once, a message takes a whole iteration, and bandwidth is each way's" {
    pair "$SIMULATED" --both-ways --warmup 50 --iterations 3 --window 2 --latency-size 1 --bandwidth-size 512K
    assert_equal "$(results Test,Size,Avg)" 'tag-latency|1|100 tag-bandwidth|524288|833.33'
}

@test "threads sum bandwidth and message rate, average latency, and keep percentiles" {
    pair "$SIMULATED" --threads 3 --progress blocking --iterations 4 --window 2 --warmup 2 --latency-size 1
    assert_equal "$(results Samples,Avg,P99)" '12|50|50 12|2727.27|2727.27'
    assert_equal "$(mpiacct nettest -j last --json | jq -c 'map(.MsgRate / 10 | round)')" '[6000,273]'
}

@test "a sweep doubles up to its last size, and --tests chooses" {
    pair --size 1K:5000 --tests tag-bandwidth --iterations 2 --warmup 0
    assert_equal "$(results Test,Size | sed 's/tag-bandwidth|//g')" '1024 2048 4096 5000'
    pair --size 100 --iterations 2 --warmup 0
    assert_equal "$(results Test,Size)" 'tag-latency|100 tag-bandwidth|100'
}

@test "--warmup adds that many messages, which are not counted" {
    local options=("$SIMULATED" SIGNAL=9 --tests tag-latency --warmup 7 --iterations 5)
    pair FAULT_AT=13 "${options[@]}"
    assert_equal "$(results Samples)" 5
    serve
    run -137 client FAULT_AT=12 "${options[@]}"
}

@test "--time bounds the run" {
    pair "$SIMULATED" --tests tag-latency --iterations 1000000000 --warmup 0 --time 0.2
    # 0.2 s hold 2,000 iterations.
    (($(results Samples) > 1800 && $(results Samples) <= 2000))
}

@test "each progress mode waits in its own way" {
    local -A waits=([polling]='' [blocking]=' descriptor' [wait]=' ucp_worker_wait'
        [thread-polling]=' thread' [thread-blocking]=' thread descriptor')
    for mode in "${!waits[@]}"; do
        serve "$SIMULATED" TELL_WAITS=1
        RECORDER='' run -0 client "$SIMULATED" TELL_WAITS=1 --progress "$mode" --tests tag-latency \
            --warmup 0 --iterations 30
        server_ends 0
        assert_equal "$(grep -h ^waits: - server.log <<<"$output" | uniq)" "waits:${waits[$mode]}"
    done
}

@test "--verify finds one wrong bit on either side, and nothing else does" {
    local fault=("$SIMULATED" FAULT_AT=3 FLIP_BYTE=70001) options=(--size 100000 --iterations 5 --warmup 0)
    serve
    run -1 client "${fault[@]}" "${options[@]}" --verify --tests tag-bandwidth
    assert_contains "$output" 'in tag-bandwidth, byte 70001 of a 100000-byte message reached the server wrong'
    server_ends 1
    assert_contains "$(results Flag,Problem --by run)" 'incomplete|verification failed'

    serve "${fault[@]}"
    run -1 client "${options[@]}" --verify --buffers fresh
    assert_contains "$output" 'in tag-latency, byte 70001 of a 100000-byte message reached the client wrong'
    server_ends 1

    pair "${fault[@]}" "${options[@]}"
}

@test "fresh buffers miss the registration cache every time, and reused ones once" {
    export UCX_PROTO_ENABLE=y UCX_RNDV_THRESH=1k UCX_ZCOPY_THRESH=1k UCX_TLS=tcp,sm
    local options=(--tests tag-bandwidth --window 1 --warmup 0 --iterations 20)
    pair "${options[@]}" --buffers fresh
    assert_equal "$(results Misses)" 20
    pair "${options[@]}" --buffers reused
    assert_equal "$(results Regions,RegionBytes,Misses)" '1|1048576|1'
    assert_contains "$(mpiacct nettest -j last)" Misses
}

@test "a peer that dies is an error on either side, and what was measured is kept" {
    for mode in polling blocking wait; do
        # The server sends 5 messages for the first size.
        serve "$SIMULATED" FAULT_AT=8 SIGNAL=9
        run -1 client --progress "$mode" --tests tag-latency --size 8:16 --warmup 0 --iterations 5
        assert_contains "$output" 'mpiacct-nettest: lost the server'
        server_ends 137
    done
    assert_equal "$(results Size,Samples) $(results Flag --by run)" '8|5 incomplete'
}

@test "on one host, the data goes through shared memory in every progress mode" {
    export UCX_TLS=tcp,sm
    for mode in polling blocking wait thread-polling thread-blocking; do
        serve
        run -0 client UCX_LOG_LEVEL=info --progress "$mode" --threads 2 --verify --iterations 3 --warmup 0
        server_ends 0
        assert_equal "$(results Test,Samples)" 'tag-latency|6 tag-bandwidth|6'
        assert_contains "$output" 'cma/memory'
    done
}

@test "on one host without shared memory, each thread connects through the listener" {
    for transports_and_connections in tcp,self:3 tcp,sm:1; do
        export UCX_TLS=${transports_and_connections%:*}
        serve
        eventually 60 is_listening
        run -0 client UCX_LOG_LEVEL=debug --threads 3 --iterations 3 --warmup 0
        server_ends 0
        assert_equal "$(grep -c 'client created ep' <<<"$output")" "${transports_and_connections#*:}"
    done
}

@test "on one host, a peer that dies is an error too, also in the middle of a copy" {
    export UCX_TLS=tcp,sm
    for options in '--progress polling' '--progress wait' '--tests tag-bandwidth'; do
        serve
        # shellcheck disable=SC2086
        run -137 client "$SIMULATED" FAULT_AT=30 SIGNAL=9 $options
        server_ends 1
        assert_contains "$(<server.log)" 'mpiacct-nettest: lost the '
    done
}

@test "a peer that stops answering, or never comes, is an error" {
    serve "$SIMULATED" FAULT_AT=1 "SIGNAL=$(kill -l STOP)"
    eventually 60 is_listening
    run -1 client --progress blocking --time 0.2 --timeout 2
    assert_contains "$output" 'raise --timeout'
    stop_server

    choose_port
    run -1 client --timeout 0.3
    assert_contains "$output" "no server answered on 127.0.0.1 port $PORT within --timeout"
    run -1 mpiacct-nettest pair --listen 127.0.0.1 --port "$PORT" --timeout 0.3
    assert_contains "$output" "no client came on 127.0.0.1 port $PORT within --timeout"
}

@test "a server outlasts a stray connection, and a second one cannot have its port" {
    serve
    eventually 60 is_listening
    run -1 mpiacct-nettest pair --listen 127.0.0.1 --port "$PORT"
    assert_contains "$output" 'try another --port'
    : >"/dev/tcp/127.0.0.1/$PORT"
    client --iterations 1 --warmup 0
    server_ends 0
}

@test "mpirun starts both sides, and three tasks are refused" {
    choose_port
    mpiacct run -- mpirun.openmpi -n 2 mpiacct-nettest pair --port "$PORT" --iterations 2 --warmup 0
    assert_equal "$(results Test,Samples)" 'tag-latency|2 tag-bandwidth|2'
    run -2 mpirun.openmpi -n 3 mpiacct-nettest pair
    assert_contains "$output" 'pair takes two tasks, not 3'
}
