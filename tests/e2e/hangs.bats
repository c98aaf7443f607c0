#!/usr/bin/env bats
# Jobs that hang on a real Slurm, looked at while they run and after they are killed. The rules of
# the finding are in tests/unit/hangs.c.

load lib/common
load lib/output
load lib/cluster

WAITS=Rank,LastCall,WaitsFor,LastComm,LastTag

setup_file() {
    cluster_start
}

setup() {
    cluster_enter
}

teardown() {
    login scancel --signal=KILL --full --me
}

teardown_file() {
    cluster_stop
}

# start MPI RANKS PROGRAM [ARG...]: prints the job's id, once its step has begun.
start() {
    local job kind=pmix
    [[ $1 == openmpi ]] || kind=pmi2
    job=$(login sbatch --parsable --monitor -O -N "$CLUSTER_NODES" -n "$2" \
        --wrap "nice -n 19 srun --mpi=$kind -m cyclic $(program "$3.$1") ${*:4}")
    eventually 60 login scontrol show step "$job.0"
    echo "$job"
}

# view VIEW JOB FIELDS [OPTION...]
view() {
    login mpiacct "$1" -j "$2" -n -P -o "$3" "${@:4}" 2>/dev/null
}

# are_stuck JOB COUNT: so many ranks have been in a call after MPI_Init for over 2 seconds.
are_stuck() {
    view ranks "$1" StuckFor,LastCall --live | awk -F '|' -v wanted="$2" \
        '$1 > 2.1 && $2 != "MPI_Init" { stuck++ } END { exit stuck != wanted }'
}

is_deadlocked() {
    view show "$1" Kind --live | grep -x deadlock
}

stop() {
    login scancel --signal=KILL "$1.0"
    wait_for_job "$1"
}

# live_and_killed JOB STUCK_RANKS CHECK: CHECK gets the job, and --live the first time.
live_and_killed() {
    eventually 90 are_stuck "$1" "$2"
    # On a busy machine the calls before were slow, and the hang must outlast them tenfold.
    [[ $3 == waits_for_work ]] || eventually 60 is_deadlocked "$1"
    "$3" "$1" --live
    stop "$1"
    "$3" "$1"
}

has_the_cycle() {
    assert_equal "$(view ranks "$1" $WAITS "${@:2}" | xargs)" \
        "0|MPI_Recv|1|MPI_COMM_WORLD|7 1|MPI_Recv|0|MPI_COMM_WORLD|8"
    assert_equal "$(view show "$1" Kind "${@:2}" | xargs)" "deadlock stopped"
    assert_equal "$(view findings "$1" JobID,Kind "${@:2}" | xargs)" "$1|deadlock $1|stopped"
    evidence=$(view show "$1" Evidence "${@:2}")
    assert_contains "$evidence" "The cycle: 0 -> 1 -> 0"
    assert_contains "$evidence" "Rank 0 waits for rank 1 to send, tag 7, in MPI_Recv on MPI_COMM_WORLD${SITE:+ at $SITE}"
    assert_contains "$evidence" "Rank 1 waits for rank 0 to send, tag 8, in MPI_Recv on MPI_COMM_WORLD${SITE:+ at $SITE}"
    assert_equal "$(view ranks "$1" LastSite "${@:2}" | uniq)" "$SITE"
}

@test "a deadlock has its cycle, tags and lines, and its time counts" {
    SITE=mishaps.cc:$(grep -n '7 + rank' "$ROOT/tests/programs/mishaps.cc" | cut -d : -f 1)
    for mpi in openmpi mpich; do
        job=$(start $mpi 2 mishaps deadlock)
        live_and_killed "$job" 2 has_the_cycle
        view ranks "$job" StuckFor,MPITime,RankTime,MPIPct |
            awk -F '|' '{ print } !($1 > 2 && $1 <= $2 && $2 <= $3 * 1.01 && $4 > 80) { exit 1 }'
    done
    assert_contains "$(login mpiacct ranks -j "$job")" "StuckFor WaitsFor LastTag"
    assert_contains "$(login mpiacct html -j "$job")" '"1","MPI_COMM_WORLD","7"'
}

@test "the same in Fortran has its cycle and tags" {
    SITE=
    for mpi in openmpi mpich; do
        live_and_killed "$(start $mpi 2 deadlock-fortran)" 2 has_the_cycle
    done
}

is_tangled() {
    assert_equal "$(view ranks "$1" $WAITS "${@:2}")" "0|MPI_Waitall|1-2|MPI_COMM_WORLD|5-6
1|MPI_Ssend|0|pair|9
2|MPI_Wait|3|pair|
3|MPI_Finalize|0-2||"
    assert_contains "$(view show "$1" Kind,Evidence "${@:2}")" \
        "deadlock|The cycle: 0 -> 1 -> 0. 4 of 4 ranks are stuck"
}

@test "requests, collectives and MPI_Finalize name the world ranks that they wait for" {
    for mpi in openmpi mpich; do
        live_and_killed "$(start $mpi 4 hangs tangle)" 4 is_tangled
    done
}

waits_for_work() {
    assert_equal "$(view ranks "$1" $WAITS "${@:2}" | xargs)" \
        "0|MPI_Barrier||| 1|MPI_Recv|any|MPI_COMM_WORLD|any 2|MPI_Barrier|0-1|MPI_COMM_WORLD|"
    assert_equal "$(view show "$1" Kind "${@:2}" | grep -x -e deadlock -e stopped)" stopped
}

@test "a wait for a rank that computes is no deadlock" {
    live_and_killed "$(start openmpi 3 hangs late)" 2 waits_for_work
}

@test "nor is a healthy ring, even if its step goes on after its ranks are killed" {
    use_own_database
    cd "$BATS_TEST_TMPDIR"
    mpiacct run -- sh -c "mpirun.openmpi -n 3 $PROGRAMS/hangs.openmpi ring; sleep 2.5" 3>&- &
    eventually 60 test -s pid.0 -a -s pid.1 -a -s pid.2
    sleep 0.5
    # mpirun may end the other ranks as soon as the first has died.
    cat pid.* | xargs kill -KILL || true
    wait $!
    assert_equal "$(mpiacct show -nP -o Kind | grep -x -e deadlock -e stopped)" stopped
    mpiacct ranks -nP -o StuckFor | awk '{ print } $1 >= 2 { exit 1 }'
}

@test "nor is a ring that was suspended, and its ranks have no thread of ours" {
    use_own_database
    cd "$BATS_TEST_TMPDIR"
    mpiacct run -- mpirun.openmpi -n 3 "$PROGRAMS/hangs.openmpi" ring 3>&- &
    eventually 60 test -s pid.0 -a -s pid.1 -a -s pid.2
    sleep 0.5
    assert_lacks "$(cat /proc/"$(<pid.0)"/task/*/comm)" mpiacct
    cat pid.* | xargs kill -STOP
    sleep 2.5
    # mpirun may end the other ranks as soon as the first has died.
    cat pid.* | xargs kill -KILL || true
    wait $! || true
    assert_equal "$(mpiacct show -nP -o Kind | grep -x -e deadlock -e stopped)" stopped
    mpiacct ranks -nP -o StuckFor | awk '{ print } $1 >= 2 { exit 1 }'
}

# over_a_slow_link CASE: prints the findings about a hang, once the ranks have waited for 2.5 s.
over_a_slow_link() {
    rm -f pid.*
    mpiacct run -- unshare --net sh -c "ip link set lo up mtu 1500 &&
        tc qdisc add dev lo root tbf rate 40mbit burst 64k latency 20ms &&
        exec mpirun.openmpi -n 2 --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo \
            $PROGRAMS/hangs.openmpi $1" >&2 3>&- &
    eventually 60 test -s pid.0 -a -s pid.1
    sleep 2.5
    # mpirun may end the other ranks as soon as the first has died.
    cat pid.* | xargs kill -KILL || true
    wait $! || true
    mpiacct show -nP -o Kind | grep -x -e deadlock -e stopped | xargs
}

@test "nor is a large message on its way, though one that has arrived hides no deadlock" {
    unshare --net true 2>/dev/null || skip "a throttled link needs root"
    use_own_database
    cd "$BATS_TEST_TMPDIR"
    assert_equal "$(over_a_slow_link slow)" stopped
    assert_equal "$(mpiacct ranks -nP -o LastCall,WaitsFor | xargs)" "MPI_Recv|1 MPI_Recv|0"
    assert_equal "$(over_a_slow_link unsent)" "deadlock stopped"
}
