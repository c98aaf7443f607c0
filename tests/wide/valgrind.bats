#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2317

load ../e2e/lib/common
load ../e2e/lib/probe

@test "valgrind finds no error in the probe, and the rank is counted" {
    check() {
        timeout 300 mpiacct run -- "mpirun.$mpi" -n 1 valgrind --log-file=errors --num-callers=1 \
            --fullpath-after= "$PROGRAMS/many_requests.$mpi" 300 all
        grep -q 'ERROR SUMMARY' errors
        run -1 grep -E ' at 0x.*(/probe/|libmpiacct)' errors
        assert_equal "$(last ranks P2PMsgs,P2PRecvBytes)" "300|1200"
    }
    under_each_mpi check
}
