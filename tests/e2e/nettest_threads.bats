#!/usr/bin/env bats
# The threads of "mpiacct-nettest pair". This file needs no other program, and suits SANITIZE=thread.

load lib/common
load lib/nettest

setup() {
    use_loopback
    # UCX's memory hooks patch the code that the sanitizer has intercepted.
    export UCX_MEM_EVENTS=n
}

teardown() {
    stop_server
}

@test "three threads move verified messages both ways in every progress mode" {
    for mode in polling blocking wait thread-polling thread-blocking; do
        serve
        run -0 client --threads 3 --progress "$mode" --both-ways --verify --bandwidth-size 64K \
            --window 4 --warmup 2 --iterations 10
        server_ends 0
        assert_contains "$(xargs <<<"$output")" "3 threads"
        assert_contains "$(xargs <<<"$output")" "both ways, $mode, window 4, reused buffers, verified"
        [[ $output =~ tag-latency\ +8\ usec\ +[0-9] && $output =~ tag-bandwidth\ +64K\ MiB/s\ +[0-9] ]]
    done
}

@test "threads connect although one side is late to see each connection come up" {
    local options=(--threads 3 --timeout 20 --warmup 2 --iterations 10)
    serve "LD_PRELOAD=$SIMULATED_UCP" FLUSH_LATE=1
    run -0 client "${options[@]}"
    server_ends 0
    serve
    run -0 client "LD_PRELOAD=$SIMULATED_UCP" FLUSH_LATE=1 "${options[@]}"
    server_ends 0
}

@test "threads that all lose their peer give up once" {
    serve "LD_PRELOAD=$SIMULATED_UCP" FAULT_AT=20 SIGNAL=9
    run -1 client --threads 3 --progress thread-blocking --iterations 1000
    assert_equal "$(grep -c '^mpiacct-nettest: lost the server' <<<"$output")" 1
    server_ends 137
}
