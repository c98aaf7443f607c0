#!/usr/bin/env bats
# mpiacct-nettest over MPI on one machine, and its reports. Exact figures are those of the simulated
# network of tests/nettest/mpi.c: 100 usec for each wait, and 1,000 MiB/s.

load lib/common
load lib/output
load lib/nettest

setup() {
    use_loopback
    export UCX_TLS=self,sm
}

# nettest RANKS ARGUMENT...: each rank stands for a node, and starts through WRAPPER.
nettest() {
    # shellcheck disable=SC2086
    timeout 120 mpiacct run -- mpirun.openmpi -n "$1" ${WRAPPER:-} mpiacct-nettest --node-per-rank --time 100 "${@:2}"
}

simulate() {
    WRAPPER="env LD_PRELOAD=$SIMULATED_MPI" nettest "$@"
}

@test "the timed loops go past the probe, and past the locks that MPI takes for threads" {
    # shellcheck disable=SC2016
    run -0 timeout 120 mpiacct run -- mpirun.openmpi -n 4 \
        sh -c 'SAY_CALLER=1 LD_PRELOAD=$LD_PRELOAD:$0 exec "$@"' "$SIMULATED_MPI" \
        mpiacct-nettest load --node-per-rank --time 100 --tests ring-latency --congestors incast \
        --rings 1 --iterations 2
    assert_equal "$(grep -o 'called by .*' <<<"$output" | sed 's|.*[/ ]||' | sort -u)" mpiacct-nettest
    assert_equal "$(grep -o 'with threads: [a-z]*' <<<"$output" | sort -u)" "with threads: no"
}

@test "it runs with MPI loaded ahead of the probe" {
    # shellcheck disable=SC2016
    run -0 timeout 120 mpiacct run -- mpirun.openmpi -n 2 \
        sh -c 'LD_PRELOAD=libmpi.so.40:$LD_PRELOAD exec "$@"' sh \
        mpiacct-nettest --node-per-rank --time 100 --tests ring-latency --rings 1 --iterations 2
    [[ $output =~ ring-latency\ +8\ usec\ +[0-9] ]]
}

@test "every test has GPCNeT's size and definition" {
    run -0 --separate-stderr simulate 3 --rings 2 --iterations 4
    # A latency is half of one wait, or of two flushes. A bandwidth test sends 2 MiB in 2 ms, with
    # one wait or two. Alltoall sends 8 KiB to others in 7.8 usec, with one.
    assert_equal "$(results Test,Size,Units,Avg | tr ' ' '\n')" "\
ring-latency|8|usec|50.01
get-latency|8|usec|100
ring-bandwidth|131072|MiB/s|952.38
put-bandwidth|131072|MiB/s|909.09
ring-bandwidth-sync|131072|MiB/s|909.09
natural-bandwidth|131072|MiB/s|952.38
allreduce|8|usec|100
alltoall|4096|MiB/s|72.46"
    assert_equal "$(results Min,Median,P99,P999,Max,Samples | cut -d ' ' -f 3)" '952.38|952.38|952.38|952.38|952.38|24'
    assert_contains "$(xargs <<<"$output")" 'ring-bandwidth 128K MiB/s 952.4 952.4 952.4 952.4 952.4 952.4'
    assert_contains "$output" 'None of the 3 nodes stands out as slow.'
    assert_fits "$output" 80
    assert_fits "$(mpiacct nettest -j last)" 80
    # shellcheck disable=SC2154
    [[ $stderr != *'[1/'* ]]
}

@test "sizes can be chosen, and by default there are 30 rings of 200 iterations" {
    simulate 2 --tests ring-latency,ring-bandwidth,allreduce,alltoall --latency-size 512K \
        --bandwidth-size 64K --allreduce-size 1K --alltoall-size 1M --rings 1 --iterations 2
    assert_equal "$(results Size,Avg)" '524288|550 65536|909.09 1024|100 1048576|909.09'
    simulate 2 --tests ring-latency
    assert_equal "$(results Samples)" $((2 * 30 * 200))
}

@test "--time bounds the run by cutting iterations" {
    simulate 2 --tests allreduce --rings 1000000 --time 1
    # A second holds 10,000 iterations of each rank.
    (($(results Samples) > 5000 && $(results Samples) < 20000))
}

@test "load gives isolated, loaded and impact side by side, with a verdict" {
    run -0 --separate-stderr nettest 4 load --rings 4 --iterations 3 --canaries 'rank[0,3]' --verbose
    assert_contains "$stderr" '[8/8] allreduce under load'
    assert_contains "$output" 'Avg (95% interval)'
    assert_fits "$output" 80
    # Two canaries, four rings and three iterations, alone and in four turns.
    assert_equal "$(results Test,Samples,LoadedSamples)" \
        'ring-latency|24|96 ring-bandwidth-sync|24|96 allreduce|24|96'
    mpiacct nettest -j last --json | jq -e 'all(.[];
        (if .Units == "usec" then .LoadedAvg / .Avg else .Avg / .LoadedAvg end / .ImpactAvg - 1 | fabs) < 1e-4
        and .ImpactAvgLow <= .ImpactAvg and .ImpactAvg <= .ImpactAvgHigh and .Effect != null)'
    assert_equal "$(results Role --by node)" 'canary congestor congestor canary'
    mpiacct nettest -j last --by congestor --json | jq -e 'length == 16 and all(.[]; .Avg > 0)'

    run -0 mpiacct nettest -j last
    assert_contains "$(xargs <<<"$output")" 'Avg P99 LoadedAvg LoadedP99 ImpactAvg ImpactP99'
    [[ $output =~ [Cc]ongestion ]]
    assert_fits "$output" 80
}

@test "a seed repeats the roles, and with nodes enough the congestors run together" {
    local load=(6 load --tests allreduce --congestors 'incast,alltoall' --congestor-size 1K --rings 1 --iterations 1)
    nettest "${load[@]}"
    assert_equal "$(results Canaries,Settings --by run)" '2|each rank as a node, alltoall+incast of 1024 B'
    local roles
    roles=$(results Role --by node)
    nettest "${load[@]}" --seed "$(results Seed --by run)"
    assert_equal "$(results Role --by node)" "$roles"
}

@test "the build for MPICH runs every test" {
    mpiacct run -- mpirun.mpich -n 2 mpiacct-nettest.mpich --node-per-rank --rings 1 --iterations 2 --time 100
    assert_equal "$(results Samples)" '4 4 4 4 4 4 4 4'
    assert_equal "$(results MPI --by run)" "MPICH $(pkg-config --modversion mpich)"
}

@test "memory does not grow with the iterations" {
    local peak='import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)'
    # peak_kib ITERATIONS. Kept one by one, 400,000 times would take 3,125 KiB.
    peak_kib() {
        ASAN_OPTIONS+=:quarantine_size_mb=0 mpirun.openmpi -n 2 python3 -c "$peak" mpiacct-nettest \
            --node-per-rank --tests ring-latency --rings 1 --iterations "$1" --time 100 | sort -n | tail -1
    }
    # A single peak varies, but times that were kept would show in every run.
    for _ in 1 2 3; do
        growth=$(($(peak_kib 400000) - $(peak_kib 10)))
        echo "growth: $growth KiB"
        ((growth >= 1500)) || break
    done
    ((growth < 1500))
}

@test "a terminal shows progress in place" {
    choose_port
    serve UCX_TLS=tcp
    TERM=xterm UCX_TLS=tcp run -0 script --quiet --return /dev/null --command \
        "mpiacct-nettest pair 127.0.0.1 --port $PORT --iterations 1 --warmup 0"
    server_ends 0
    assert_contains "$output" $'\r\e[K[1/2] tag-latency, 8 B\r\e[K[2/2] tag-bandwidth'
}

@test "a run that is killed keeps the tests that it had finished" {
    DIE_AT_ALLTOALL=1 OMPI_MCA_odls_base_sigkill_timeout=0 run ! simulate 2 --tests allreduce,alltoall --rings 1
    assert_equal "$(results Test,Avg) $(results Flag --by run)" 'allreduce|100 incomplete'
    assert_contains "$(mpiacct nettest -j last)" 'The run is incomplete: it was stopped before its end.'
}

@test "too few nodes or wrong canaries get a message and status 2" {
    run -2 mpirun.openmpi -n 2 mpiacct-nettest
    assert_contains "$output" 'isolated needs 2 nodes and has 1'
    run -2 nettest 4 load --canaries rank0,n9
    assert_contains "$output" "--canaries: n9 is not one of this step's nodes, rank[0-3]"
    run -2 mpiacct-nettest --canaries n1
    assert_contains "$output" 'is for load'
    assert_fits "$(mpiacct-nettest --help)" 90
}

@test "the history flags the run that regresses, and show and diff say so" {
    local file=$ROOT/tests/data/import/gpcnet/network_test.txt
    awk -F'|' -v OFS='|' '/RR Two-sided Lat/ { $3 = " " 3 * $3 " " } 1' "$file" >slower.txt
    mpiacct import --start 2025-03-01 "$file"
    mpiacct import --start 2025-03-02 "$file"
    mpiacct import --start 2025-03-03 slower.txt
    run -0 mpiacct nettest -nP -o Start,Flag,Regression,RegressedTests
    assert_equal "$output" "2025-03-01T00:00:00|||
2025-03-02T00:00:00|||
2025-03-03T00:00:00|regressed|3|ring-latency"
    assert_equal "$(mpiacct nettest -S 2025-03-02T12:00 -nP -o JobID)" L3.0
    assert_contains "$(mpiacct nettest -j L3)" 'Regressed: ring-latency (8 B) is 3.00 times worse than in 2 comparable runs'
    assert_equal "$(mpiacct show -j L3 -nP -o Kind)" network-regression
    assert_equal "$(mpiacct findings -j L1,L2,L3 -nP -o JobID,Kind)" 'L3|network-regression'
    assert_equal "$(mpiacct show -j L2 -nP -o Kind)" ''
    assert_contains "$(mpiacct diff L2 L3 -nP -o Test,Slowdown)" 'ring-latency|3'
    assert_fits "$(mpiacct nettest)" 80
}
