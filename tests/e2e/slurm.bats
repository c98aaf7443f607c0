#!/usr/bin/env bats
# srun --monitor on a real Slurm whose nodes write the database directly.
# shellcheck disable=SC2016

load lib/common
load lib/output
load lib/cluster

MELT=(lmp -in /usr/share/lammps/examples/melt/in.melt -log none -screen none)
KNOWN_COMMS='MPI_COMM_WORLD|0-3|100|10000|4|1024|3072|0
col|0,2|200|2000000|0|0|0|0
col|1,3|200|2000000|0|0|0|0
row|0-1|0|0|200|200000|0|200000
row|2-3|0|0|200|200000|0|200000'

setup_file() {
    cluster_start
}

setup() {
    cluster_enter
    configure
    FOUR_RANKS=(--mpi=pmix -N "$CLUSTER_NODES" -n 4)
    KNOWN_ANSWER=$(program known_answer.openmpi)
}

teardown() {
    restore_collector
}

teardown_file() {
    cluster_stop
}

# fields JOB FIELDS [OPTION...]
fields() {
    login mpiacct -j "$1" -n -P -o "${@:2}"
}

assert_known_comms() {
    assert_equal "$(login mpiacct comms "$@" -n -P \
        -o Comm,Members,P2PMsgs,P2PBytes,CollCalls,CollBytes,O2ABytes,A2ABytes | LC_ALL=C sort)" \
        "$KNOWN_COMMS"
}

@test "LAMMPS's figures are there when srun returns, and its peers are Open MPI's" {
    need_root
    login sh -c "srun --monitor --mpi=pmix -N2 -n4 ${MELT[*]} &&
        mpiacct comms -j last -n -P -o P2PMsgs,P2PBytes,OffNodeBytes" >comms
    assert_equal "$(awk -F '|' '{ m += $1; b += $2; o += $3 } END { print m, b, o }' comms)" \
        "8448 120264288 44915184"
    assert_equal "$(login mpiacct ops -j last -n -P -o Op,Calls |
        awk -F '|' '{ n[$1] += $2 } END { print n["MPI_Allreduce"], n["MPI_Bcast"] }')" "360 256"

    OMPI_MCA_pml_monitoring_enable=2 OMPI_MCA_pml_monitoring_enable_output=3 \
        OMPI_MCA_pml_monitoring_filename=$PWD/melt login srun "${FOUR_RANKS[@]}" "${MELT[@]}"
    expected=$(awk -v OFS='|' '$1 == "E" { print $2, $3, $6, $4 }' melt.*.prof | sort)
    assert_equal "$(wc -l <<<"$expected")" 8
    assert_equal "$(login mpiacct peers -j last -n -P -o Src,Dst,Msgs,Bytes | sort)" "$expected"
}

@test "known_answer gives its table, and a summary on stderr" {
    run -0 --separate-stderr login srun --monitor=summary "${FOUR_RANKS[@]}" "$KNOWN_ANSWER"
    assert_equal "$output" ""
    # shellcheck disable=SC2154
    assert_contains "$stderr" "rank 2"
    assert_known_comms -j last
    assert_equal "$(fields last Coverage,Data,OffNodeBytes -X)" \
        "4/4|complete|$((CLUSTER_NODES > 1 ? 4010000 : 0))"
}

@test "a killed or aborted known_answer keeps its table, marked partial" {
    for how in kill abort; do
        run ! login srun --monitor --kill-on-bad-exit "${FOUR_RANKS[@]}" "$KNOWN_ANSWER" "$how"
        assert_known_comms -j last
        assert_equal "$(fields last Coverage,Data -X)" "4/4|partial"
    done
}

three_ranks_wait() {
    [[ $(login mpiacct ranks --live -j "$1" -n -P -o LastCall | grep -c MPI_Barrier) == 3 ]]
}

@test "--live shows a hanging job, and leaves its record as it would have been" {
    configure Default=on AllowOptOut=no
    job=$(login sbatch --parsable -N "$CLUSTER_NODES" --wrap "srun ${FOUR_RANKS[*]} $KNOWN_ANSWER hang")
    # A look before the job's own step would take that step's number.
    eventually 50 login scontrol show step "$job.0"
    eventually 50 three_ranks_wait "$job"
    assert_equal "$(login mpiacct ranks --live -j "$job" -n -P -o Rank,LastCall | sort | xargs)" \
        "0|MPI_Barrier 1|MPI_Bcast 2|MPI_Barrier 3|MPI_Barrier"
    run -0 login mpiacct show --live -j "$job"
    assert_contains "$output" "outside MPI"
    assert_known_comms --live -j "$job"

    release "$job"
    assert_known_comms -j "$job"
    assert_equal "$(fields "$job" JobID | xargs)" "$job $job.batch $job.0"
    run ! login mpiacct show --live -j "$job"
    assert_contains "$output" "is not running"
}

@test "sbatch --monitor records each srun, and mpirun as one world" {
    cat >script <<END
#!/bin/sh
srun ${FOUR_RANKS[*]} $KNOWN_ANSWER &
srun --overlap --mpi=pmi2 -n 4 $(program known_answer.mpich)
wait
END
    sruns=$(login sbatch --parsable --monitor -N "$CLUSTER_NODES" -n 4 script)
    mpirun=$(login sbatch --parsable --monitor -N "$CLUSTER_NODES" -n 4 \
        --wrap "mpirun.openmpi -n 4 $KNOWN_ANSWER")
    wait_for_jobs
    assert_known_comms -j "$sruns.0"
    assert_known_comms -j "$sruns.1"
    assert_equal "$(fields "$sruns" Data,P2PBytes -X)" "complete|8020000"
    assert_known_comms -j "$mpirun"
    assert_equal "$(fields "$mpirun" Coverage,Data,P2PBytes -X)" "4/4|complete|4010000"
}

@test "salloc --monitor reaches the steps of its command" {
    login salloc --monitor=coll --job-name=shell srun printenv MPIACCT_PARTS >parts
    assert_equal "$(<parts) $(fields last JobName | xargs)" "2 shell printenv"
}

@test "the option is in each --help, and a mistake in it stops the command" {
    for command in srun sbatch salloc; do
        assert_contains "$(login "$command" --help)" "--monitor"
    done
    run ! login srun --monitor=p2q true
    assert_contains "$output" 'does not know "p2q"'
}

@test "a job without the option is untouched, and one with it keeps the user's preload" {
    job=$(allocate)
    assert_equal "$(login srun --jobid="$job" env | grep -Ec '^(LD_PRELOAD|[A-Z_]*MPIACCT[A-Z_]*)=')" 0
    release "$job"
    assert_silent fields "$job" JobID
    assert_equal "$(login srun --monitor --export=ALL,LD_PRELOAD=libm.so.6 printenv LD_PRELOAD)" \
        "$INSTALLED/lib/mpiacct/libmpiacct.so:libm.so.6"
}

@test "an inner srun inherits the option, even without an environment, and may change it" {
    job=$(login sbatch --parsable --monitor=p2p --export=NONE --output=parts --wrap '
        show="/usr/bin/printenv MPIACCT_PARTS"
        $show; srun $show; srun --monitor=coll $show; srun --monitor=off /usr/bin/env | grep -c LD_PRE')
    wait_for_job "$job"
    assert_equal "$(xargs <parts)" "1 1 2 0"
    assert_equal "$(fields "$job" JobID | xargs)" "$job $job.batch $job.0 $job.1"
}

@test "a step without MPI, or with a static program, is recorded with the reason" {
    run -7 login srun --monitor -N "$CLUSTER_NODES" sh -c 'exit 7'
    assert_equal "$(fields last Data,Reason,P2PBytes,ExitCode | tail -n 1)" \
        "none|no MPI call was seen||7:0"
    echo 'int main(void) { return 0; }' | cc -static -x c -o static -
    login srun --monitor ./static
    assert_contains "$(fields last Data,Reason -X)" "static is statically linked"
}

# replace_collector LINE: a shell script takes its place, until the test ends.
replace_collector() {
    [[ -e $COLLECTOR.real ]] || mv "$COLLECTOR" "$COLLECTOR.real"
    printf '#!/bin/sh\n%s\n' "$1" | install /dev/stdin "$COLLECTOR"
}

restore_collector() {
    [[ ! -e $COLLECTOR.real ]] || mv "$COLLECTOR.real" "$COLLECTOR"
}

@test "dumps that are not what they seem are refused within 256 MiB, and the other ranks load" {
    cat >plant <<END
#!/bin/sh
$KNOWN_ANSWER
[ "\$SLURM_PROCID" = 0 ] || exit 0
cd "\$MPIACCT_DUMP_DIR"
head -c 300 "\$(ls *.mpi | head -n 1)" >$PWD/truncated && cp $PWD/truncated a-truncated.mpi
ln -s $PWD/kept link.mpi
ln -s $PWD link
mkfifo fifo.mpi
mkdir -p folder.mpi$(printf '/deep%.0s' {1..200})
truncate -s 1T huge.mpi
truncate -s 900M sparse.mpi
touch changing.mpi
echo "\${MPIACCT_DUMP_DIR#$CLUSTER/local}/changing.mpi" >$PWD/changing
until [ -s changing.mpi ]; do sleep 0.01; done
END
    chmod +x plant
    echo precious >kept
    mkfifo changing
    # From outside the step, so that Slurm does not end it; it ends when the file is gone.
    timeout 170 bash -c 'file=$0$(<changing); exec 4>>"$file"
        while [[ -e $file ]]; do echo >&4; done' "$(node_dir n1)" 3>&- &
    # AddressSanitizer reserves terabytes.
    grep -q __asan_init "$COLLECTOR" || replace_collector 'ulimit -v 262144; exec "$0.real" "$@"'
    login srun --monitor "${FOUR_RANKS[@]}" ./plant
    wait $!
    assert_known_comms -j last
    assert_contains "$(fields last Coverage,Data,Reason -X)" "4/4|partial|"
    assert_contains "$(fields last Reason -X)" "(and 6 more)"
    cmp truncated "$(node_dir n1)"/run/damaged/*a-truncated.mpi*
    assert_equal "$(<kept)" precious
    rm -r "$(node_dir n1)/run/damaged"
    wait_for_jobs
}

@test "past a user's bounds detail goes, totals stay, and the step and admin status say so" {
    local job comms
    comms=$(program many_comms.mpich)
    configure UserRunDirSize=1M
    job=$(allocate)
    login srun --jobid="$job" --monitor -N1 -n1 -w n1 "$comms" keep 10
    login srun --jobid="$job" --monitor -N1 -n1 -w n1 "$comms" keep 2000 >sizes
    (($(cut -d ' ' -f 1 sizes) <= 1024))
    configure UserDetailPerDay=4K
    login srun --jobid="$job" --monitor -N1 -n1 -w n1 "$comms" keep 2000
    release "$job"

    assert_equal "$(fields "$job.0" Data,P2PBytes,Reason | tail -1)" "complete|80|"
    assert_contains "$(fields "$job.1" Data,P2PBytes,Reason | tail -1)" \
        "complete|16000|the site's UserRunDirSize left each rank on n1 only 1 MiB"
    assert_contains "$(fields "$job.2" Data,P2PBytes,Reason | tail -1)" \
        "complete|16000|its user had passed the site's UserDetailPerDay"
    assert_equal "$(login mpiacct admin status -nP -o OverDetail,OverRunDir)" "$(id -un)(1)|$(id -un)(1)"
    assert_contains "$(login mpiacct admin status)" "met UserDetailPerDay in the last 7 days"
}

@test "dumps are read with the user's privileges" {
    need_root
    as_user alice srun --monitor sh -c 'cd $MPIACCT_DUMP_DIR && echo >own.mpi && chmod 0 own.mpi'
    assert_contains "$(login mpiacct -u alice -X -n -P -o Reason)" "own.mpi was not loaded: cannot open it: Permission denied"
}

# The job's output and exit code, whatever becomes of the monitoring.
assert_job_unharmed() {
    run -3 --separate-stderr login srun --monitor "$@" -N "$CLUSTER_NODES" sh -c 'echo out; exit 3'
    assert_equal "$(uniq <<<"$output")" out
}

@test "with the collector missing, the job is unharmed, and the epilog loads the step" {
    job=$(allocate)
    mv "$COLLECTOR" "$COLLECTOR.real"
    assert_job_unharmed --jobid="$job"
    login srun --monitor --jobid="$job" "${FOUR_RANKS[@]}" "$KNOWN_ANSWER"
    assert_job_unharmed --job-name=orphan
    orphan=$((job + 1))
    wait_for_job "$orphan"
    restore_collector
    assert_silent fields "$job" JobID

    release "$job"
    assert_known_comms -j "$job.1"
    assert_equal "$(fields "$job" State,NNodes -X)" "CANCELLED|$CLUSTER_NODES"
    flush_nodes
    assert_equal "$(fields "$orphan" JobName,State,ExitCode -X)" "orphan|FAILED|3:0"
    assert_nodes_up
}

@test "with a collector that crashes or hangs, the job is unharmed" {
    configure CollectTimeout=1
    for fault in 'kill -KILL $$' '[ "$3" = begin ] || [ "$3" = watch ] || exec sleep 300'; do
        replace_collector "$fault"
        assert_job_unharmed
        wait_for_jobs
    done
    restore_collector
    assert_nodes_up
    flush_nodes
    assert_equal "$(fields last State,ExitCode -X)" "FAILED|3:0"
}

@test "with the database locked, the job is unharmed, and the epilog loads the step" {
    login srun --monitor true
    job=$(allocate)
    mkfifo commands
    sqlite3 -cmd '.timeout 60000' "$SITE_DB" <commands >locked 3>&- &
    exec {commands}>commands
    echo "BEGIN IMMEDIATE; SELECT 'held';" >&"$commands"
    eventually 60 grep -q held locked
    configure CollectTimeout=1
    assert_job_unharmed --jobid="$job"
    assert_silent fields "$job" JobID

    configure
    echo .quit >&"$commands"
    wait $!
    release "$job"
    assert_equal "$(fields "$job.0" JobID,ExitCode | tail -n 1)" "$job.0|3:0"
    assert_nodes_up
}

@test "with the directories unwritable or the configuration wrong, the job is unharmed" {
    touch file
    configure "SpoolDir=$PWD/file/spool"
    assert_job_unharmed --job-name=spoolless
    assert_equal "$(fields last JobName -X)" spoolless
    wait_for_jobs

    configure "RunDir=$PWD/file/run"
    assert_job_unharmed
    assert_contains "$stderr" "not monitored: cannot create $PWD/file/run"
    configure Defualt=on
    assert_job_unharmed
    assert_contains "$stderr" "mpiacct.conf:6: unknown key"
    wait_for_jobs
    assert_nodes_up
}

@test "with RunDir or SpoolDir full, the job is unharmed under either MPI" {
    need_root "mounting a small file system"
    local full=$CLUSTER/local/full key mpi
    on_node n1 sh -c "mkdir $full && mount -t tmpfs -o size=64k,mode=755 none $full &&
        ! cat /dev/zero >$full/filler 2>/dev/null"
    for key in RunDir SpoolDir; do
        configure "$key=$full/$key" "Database=/dev/null/mpiacct.db"
        for mpi in openmpi:pmix mpich:pmi2; do
            run -3 --separate-stderr login srun --monitor --mpi="${mpi#*:}" -N1 -w n1 -n2 \
                sh -c "$(program "ring-c.${mpi%:*}") && echo out; exit 3"
            assert_equal "$(grep -cx out <<<"$output")" 2
        done
        wait_for_jobs
    done
    assert_nodes_up
    on_node n1 umount "$full"
    configure
    flush_nodes
}

@test "a heterogeneous step's summary covers all of its components" {
    # Not pmix: with it, Slurm 22.05's srun may hang at such a step's end, monitored or not.
    run -0 --separate-stderr login srun --monitor=summary --mpi=pmi2 -n1 "$(program ring-c.mpich)" \
        : -n1 "$(program ring-c.mpich)"
    assert_contains "$stderr" "2 ranks"
    assert_contains "$stderr" "messages: 20 with"
}

@test "a job that missed its epilog, is finished a day later, and has no end until Slurm gives it" {
    job=$(allocate --job-name=missed)
    login srun --monitor --jobid="$job" -N1 -w n1 true
    directory=$(node_dir n1)/run/$job.n1
    touch -d '2 days ago' "$directory"
    flush_nodes
    [[ -d $directory ]]

    configure Broken
    release "$job"
    configure EndCheckInterval=0
    flush_nodes
    assert_equal "$(fields "$job" State -X)" RUNNING
    # slurmctld keeps a job for minutes, so the note is given an id that it never knew.
    printf '\377\377' | dd of="$directory/reporter" bs=1 seek=4 conv=notrunc status=none
    touch -d '2 days ago' "$directory"
    flush_nodes
    assert_equal "$(fields "$job" JobName,State,Elapsed -X)" "missed||"

    # Without a daemon the timer asks slurmctld, which has the true end.
    configure EndCheckInterval=0.001
    flush_nodes
    assert_equal "$(fields "$job" State,End -X)" "$(login squeue -h -t all -j "$job" -o '%T|%e')"
}

is_pending() {
    [[ $(login squeue --noheader --jobs="$1" --format=%T) == PENDING ]]
}

@test "a requeued job does not take over the directory of a run that missed its epilog" {
    job=$(login sbatch --parsable --monitor --output=/dev/null -w n1 \
        --wrap '[ -n "$SLURM_RESTART_COUNT" ] || exec sleep 300')
    eventually 60 test -e "$(node_dir n1)/run/$job.n1/facts"
    configure Broken
    login scontrol requeue "$job"
    eventually 60 is_pending "$job"
    configure EndCheckInterval=0
    # slurmd refuses a launch in the second of the last one's end.
    login scontrol update job="$job" StartTime=now+2
    wait_for_job "$job"
    flush_nodes
    assert_equal "$(fields "$job" Restarts,State -X -D | xargs)" "0| 1|COMPLETED"
}

# is_monitored [SRUN OPTION...]
is_monitored() {
    [[ $(login srun "$@" env) == *MPIACCT_DUMP_DIR=* ]]
}

@test "Default=on monitors every job, but for those that opt out or are excluded" {
    job=$(allocate)
    configure Default=on
    is_monitored --jobid="$job"
    run ! is_monitored --jobid="$job" --monitor=off
    configure Default=on AllowOptOut=no
    is_monitored --jobid="$job" --monitor=off
    for exclusion in "ExcludeUsers=x,$(id -un)" 'ExcludeExecutables=e?v'; do
        configure Default=on "$exclusion"
        run ! is_monitored --jobid="$job" --monitor
        assert_contains "$output" "${exclusion%=*} leaves it out"
    done
    release "$job"
    assert_equal "$(fields "$job" JobID | xargs)" "$job $job.0 $job.2"

    configure Default=on 'ExcludePartitions=deb*'
    run ! is_monitored -N "$CLUSTER_NODES" --monitor --export=ALL,SLURM_JOB_PARTITION=other
    assert_contains "$output" "ExcludePartitions leaves it out"
}

@test "no node has drained or holds a file" {
    assert_nodes_clean
}
