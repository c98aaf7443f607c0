#!/usr/bin/env bats
# Each finding on a real MPI program that provokes it, and on a near miss. Those that need two
# nodes are in sacct.bats, and the thresholds themselves in tests/unit/report_causes.c.

load lib/common
load lib/output

# For sed: drops the kinds of finding that other work on the machine adds.
BUSY_MACHINE='/^cpu-contention/d; /^unexplained/d'

setup() {
    use_own_database
}

# kinds CASE: runs that case of tests/programs/findings.c, and prints the kinds that were found,
# but for those that a busy machine adds.
kinds() (
    set -o pipefail
    monitor openmpi 4 findings "$1" >&2 && mpiacct show >&2 &&
        mpiacct show -nP -o Kind | sed "$BUSY_MACHINE" | xargs
)

found() {
    assert_contains " $(kinds "$1") " " $1 "
}

missed() {
    local found
    found=$(kinds "near-$1")
    [[ " $found " != *" $1 "* ]]
}

@test "a healthy job has no findings" {
    run -0 --separate-stderr kinds healthy
    assert_equal "$output" ""
    [[ $(mpiacct show -nP -o Kind) ]] || assert_contains "$(mpiacct show)" "No findings. Healthy: "
}

@test "a straggler is named, in collectives or in a ring" {
    found straggler
    assert_contains "$(mpiacct show)" "rank 1 keeps others waiting"
    assert_contains "$(mpiacct show -nP -o Evidence)" "Seen at findings.c:"
    assert_equal "$(mpiacct comms -nP -o Straggler)" 1
    kinds straggler-in-ring
    assert_contains "$(mpiacct show --summary)" "mpiacct: Straggler: rank 3"
    missed straggler
}

@test "ranks that are late in turn are imbalance, with no straggler" {
    assert_equal "$(kinds imbalance)" imbalance
    missed imbalance
}

@test "many tiny messages" {
    found tiny-messages
    assert_contains "$(mpiacct show -nP -o Evidence)" "40000 of 40000 messages"
    missed tiny-messages
}

@test "many tiny collectives" {
    found tiny-collectives
    missed tiny-collectives
}

@test "a hot spot" {
    found hot-spot
    assert_contains "$(mpiacct show -nP -o Title,Evidence)" \
        "Rank 0 is a hot spot|It sent or received 24 MiB of point-to-point data; no other rank handled more than 8 MiB."
    missed hot-spot
}

@test "known_answer names rank 2, and when killed its odd rank comes first" {
    monitor openmpi 4 known_answer
    assert_equal "$(mpiacct show -nP -o Kind,Title | sed "$BUSY_MACHINE" | head -1)" \
        "straggler|Straggler: rank 2 keeps others waiting"
    assert_contains "$(mpiacct comms -nP -o Comm,Members,Straggler)" "row|2-3|2"
    assert_lacks "$(mpiacct show -nP -o Kind)" stopped

    run ! monitor openmpi 4 known_answer kill
    run -0 mpiacct show -nP -o Kind,Evidence
    [[ ${lines[0]} == 'stopped|1 rank outside MPI: 1 on '*'\x0a3 ranks in MPI_Barrier: 0,2-3 on '* ]]
    assert_contains "$(mpiacct show)" "4/4 ranks, partial"
}

@test "a rank that paused its counting is no straggler, but after a common pause there can be one" {
    run -0 --separate-stderr kinds paused
    [[ $output != *straggler* ]]
    assert_equal "$(mpiacct comms -nP -o WaitTime,Straggler)" "|"
    assert_contains "$(mpiacct -XnP -j last -o Reason)" MPI_Pcontrol
    assert_equal "$(kinds straggler-after-pause)" straggler
}

@test "threads that listen make no finding and no share above 100%, and hide no rank's call" {
    assert_silent kinds threads
    assert_equal "$(mpiacct ranks -nP -o MPIPct | awk '{ print ($1 > 101) }' | xargs)" "0 0 0 0"
    run ! monitor openmpi 4 findings threads-killed
    assert_equal "$(mpiacct ranks -nP -o State,LastCall | xargs)" \
        "in MPI|MPI_Barrier outside MPI|MPI_Allreduce in MPI|MPI_Barrier in MPI|MPI_Barrier"
}

@test "with only rcache recorded, there are no empty tables" {
    mpiacct run --monitor=rcache -- mpirun.openmpi -n 2 "$PROGRAMS/ring-c.openmpi"
    assert_lacks "$(mpiacct show)" ---
    assert_contains "$(mpiacct comms 2>&1)" "no MPI calls were counted"
}
