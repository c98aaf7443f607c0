#!/usr/bin/env bats
# The ways to start an MPI program under Slurm other than one plain srun.

load lib/common
load lib/cluster

setup_file() {
    cluster_start 2
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

# batch COMMAND [OPTION...]: alice runs it as a job on both nodes. Sets job and errors.
batch() {
    job=$(as_user alice sbatch --parsable --monitor=summary -N2 -n4 -e errors.%A "${@:2}" --wrap "$1")
    wait_for_jobs
    errors=$(<"errors.$job")
}

# fields JOB FIELDS [OPTION...]
fields() {
    login mpiacct -j "$1" -n -P -o "${@:2}"
}

assert_one_summary_of_known_answer() {
    assert_equal "$(grep -c 'messages:' <<<"$errors")" 1
    assert_contains "$errors" "4 ranks on 2 nodes"
    assert_contains "$errors" "messages: 500 with 3.8 MiB"
    [[ $errors != *partial* && $errors != *"no MPI data"* ]]
}

@test "Hydra's mpiexec in a script records every rank, in the step that it starts" {
    batch "mpiexec.mpich -n 4 $(program known_answer.mpich)"
    assert_equal "$(fields "$job" JobID,Coverage,Data,P2PBytes,OffNodeBytes)" "\
$job|4/4|complete|4010000|4010000
$job.batch||none||
$job.0|4/4|complete|4010000|4010000"
    assert_one_summary_of_known_answer
}

@test "Hydra's mpiexec in a step records every rank too" {
    batch "srun -N1 -n1 env -u SLURM_NTASKS -u SLURM_NPROCS SLURM_OVERLAP=1 \
        mpiexec.mpich -hosts n1,n2 -n 4 $(program known_answer.mpich)"
    assert_equal "$(fields "$job.1" Coverage,Data,P2PBytes)" "4/4|complete|4010000"
}

@test "Open MPI's mpirun in a script is one run, with a summary" {
    batch "mpirun.openmpi --map-by ppr:2:node $(program known_answer.openmpi)
        until mpiacct -j \$SLURM_JOB_ID.0 -nP -o Reason | grep . >meanwhile; do sleep 0.1; done 2>/dev/null"
    assert_equal "$(<meanwhile)" "2 of 4 ranks are not recorded yet: those in the job's script come when it ends"
    assert_equal "$(fields "$job" JobID,Coverage,Data,P2PBytes,OffNodeBytes,Reason)" "\
$job|4/4|complete|4010000|4010000|
$job.batch|4/4|complete|4010000|4010000|
$job.0||none|||its ranks are counted with the job's script"
    assert_contains "$(login mpiacct show -j "$job.0")" "4/4 ranks, complete"
    assert_one_summary_of_known_answer
}

@test "the summary of a script that ends with mpirun waits for the other node" {
    batch "exec mpirun.openmpi --map-by ppr:2:node $(program known_answer.openmpi)"
    assert_one_summary_of_known_answer
}

@test "nothing that a script's summary started outlives it" {
    cc -shared -fPIC -o linger.so -x c - <<'END'
#include <stdio.h>
#include <string.h>
#include <unistd.h>
__attribute__((constructor)) static void linger(int argc, char **argv)
{
    const pid_t child = argc > 2 && strcmp(argv[2], "--summary") == 0 ? fork() : -1;
    if (child == 0)
        _exit(sleep(100));
    if (child > 0)
        fprintf(stderr, "lingering: %d\n", child);
}
END
    batch "mpirun.openmpi -n 1 $(program ring-c.openmpi)" -N1 -n1 --export="ALL,LD_PRELOAD=$PWD/linger.so,ASAN_OPTIONS=verify_asan_link_order=0"
    local child
    child=$(sed -n 's/^lingering: //p' <<<"$errors")
    ((child > 0))
    has_ended() { [[ $(ps -o state= -p "$child") != [RSD] ]]; }
    eventually 10 has_ended
}

@test "each task of an array gets the summary of its own ranks" {
    batch "srun --mpi=pmi2 $(program ring-c.mpich)" --array=1-2%1 --open-mode=append
    assert_equal "$(grep -c 'messages: 40 with' <<<"$errors")" 2
}

@test "a heterogeneous PMIx step is one world" {
    [[ $(login srun --version) != *" 22.05"* ]] || skip "Slurm 22.05's srun can hang at the end of such a step"
    login srun --monitor --mpi=pmix -n2 "$(program known_answer.openmpi)" : -n2 "$(program known_answer.openmpi)"
    assert_contains "$(login mpiacct show)" "4/4 ranks, complete"
    assert_equal "$(login mpiacct comms -j last -nP -o Comm,Members,P2PMsgs | grep WORLD)" "MPI_COMM_WORLD|0-3|100"
}
