#!/usr/bin/env bats
# mpiacct run: monitoring without Slurm.
# shellcheck disable=SC2016,SC2154

load lib/common

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
}

last_job() {
    mpiacct -X -j last -n -P -o "$1"
}

@test "an MPI program becomes a job, with a summary on request" {
    run -0 --separate-stderr timeout 120 mpiacct run --monitor=summary -J trial -- \
        mpirun.openmpi -n 4 "$PROGRAMS/known_answer.openmpi"
    assert_equal "$output" ""
    assert_contains "$stderr" "rank 2"
    assert_equal "$(last_job JobID,JobName,State,Coverage,P2PMsgs,P2PBytes,OffNodeBytes)" \
        "L1|trial|COMPLETED|4/4|500|4010000|0"
}

@test "the command keeps its input, its output and its exit code" {
    run -5 --separate-stderr mpiacct run -- sh -c 'cat; echo err >&2; exit 5' <<<in
    assert_equal "$output|$stderr" "in|err"
    assert_equal "$(last_job State,ExitCode,Data,Reason)" "FAILED|5:0|none|no MPI call was seen"
    run -127 mpiacct run -- ./absent
    assert_contains "$output" "cannot run ./absent"
}

@test "a signal reaches the command, and the dumps' directory goes" {
    mpiacct run -- sh -c 'echo $MPIACCT_DUMP_DIR >dumps; exec sleep 300' 3>&- &
    eventually 60 test -s dumps
    kill -TERM $!
    wait $! || code=$?
    assert_equal "$code" 143
    assert_equal "$(last_job State,ExitCode)" "CANCELLED|0:15"
    [[ ! -e $(<dumps) ]]
}

@test "the command runs even if it cannot be recorded" {
    touch file
    run -4 --separate-stderr mpiacct run --db file/db -- sh -c 'echo out; exit 4'
    assert_equal "$output" out
    assert_contains "$stderr" "the run was not recorded"
    echo 'Databse=/x' >wrong.conf
    run -4 mpiacct run --conf wrong.conf -- sh -c 'exit 4'
    assert_contains "$output" 'running unmonitored: wrong.conf:1: unknown key "Databse"'
}

@test "--monitor=off leaves the command alone, and a mistake does not run it" {
    run -1 mpiacct run --monitor=off -- printenv MPIACCT_DUMP_DIR
    run -2 mpiacct run --monitor=p2q -- touch ran
    [[ ! -e ran ]]
}
