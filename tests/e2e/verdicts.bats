#!/usr/bin/env bats
# Data and Reason on a real Slurm, when steps go missing or uncounted; and a damaged database.
# shellcheck disable=SC2016

load lib/common
load lib/cluster

setup_file() {
    cluster_start 2
}

setup() {
    cluster_enter
    configure
    RING="--mpi=pmi2 -N1 -n2 $(program ring-c.mpich)" # 20 messages
}

teardown_file() {
    cluster_stop
}

# batch SCRIPT [OPTION...]: runs it on n1, with both nodes, and sets job.
batch() {
    job=$(login sbatch --parsable -N2 -n4 "${@:2}" --wrap "$1")
    wait_for_job "$job"
}

verdict() {
    login mpiacct -j "$job" -X -n -P -o Data,P2PMsgs,Reason
}

@test "a job's last step is missed while its only node cannot deliver, and no longer after" {
    # n2 alone finds a file where the database's directory should be.
    configure "Database=$CLUSTER/local/site/mpiacct.db"
    ln -s "$CLUSTER/site" "$(node_dir n1)/site"
    mkdir -p "$CLUSTER/site"
    touch "$(node_dir n2)/site"
    batch "srun -N1 -n1 true; srun --monitor -w n1 $RING; srun --monitor -w n2 $RING"
    configure
    assert_contains "$(verdict)" "partial|20|step $job.2 was started, but none of its nodes has"
    flush_nodes
    assert_equal "$(verdict)" "complete|40|step $job.0 ran without --monitor"
}

@test "a script's node reports its steps though all ran elsewhere" {
    batch "srun --monitor -w n2 $RING"
    assert_equal "$(verdict)" "complete|20|"
}

@test "a step whose dumps are removed, or that dies in MPI_Init, leaves the others' sums" {
    batch "srun $RING; srun -N1 -n1 true
        srun -N1 -n1 --mpi=pmi2 sh -c '${RING##* }; rm \$MPIACCT_DUMP_DIR/*.mpi'" --monitor
    assert_contains "$(verdict)" "partial|20|step $job.2: 1 of 1 MPI processes on n"

    batch "srun $RING
        OMPI_MCA_pml=absent srun --mpi=pmix -N1 -n2 $(program known_answer.openmpi)" --monitor
    assert_contains "$(verdict)" "partial|20|step $job.1: "
    assert_contains "$(verdict)" "ended inside MPI_Init"
    run -0 login mpiacct comms -j "$job"
    [[ $output != *"without a list"* ]]
}

@test "a library that is not counted spoils its job, and is in the site's list" {
    configure ExcludeExecutables=known_answer.openmpi
    batch "srun $RING; srun --mpi=pmix -N1 -n2 env $(program known_answer.openmpi)" --monitor
    assert_contains "$(verdict)" "partial|20|step $job.1: known_answer.openmpi is not monitored"
    assert_equal "$(login mpiacct site --by library -n -P -o Library,Uncounted |
        grep -c '^Open MPI [0-9.]*|2$')" 1
    assert_contains "$(login mpiacct site --by library)" Uncounted
}

@test "an index that has lost its rows is an error, not an empty table" {
    batch "srun --monitor $RING"
    for index in job_by_id step_by_job sqlite_autoindex_part_1 sqlite_autoindex_comm_1; do
        rm -f copy.db*
        sqlite3 "$SITE_DB" ".backup copy.db"
        offset=$(sqlite3 copy.db "SELECT (rootpage - 1) * page_size + 3
            FROM sqlite_master, pragma_page_size WHERE name = '$index'")
        # The page's count of cells.
        printf '\0\0' | dd of=copy.db bs=1 seek="$offset" conv=notrunc status=none
        run -1 mpiacct comms --db copy.db -j "$job"
        assert_contains "$output" "admin check"
        run ! mpiacct admin check --db copy.db
    done
}

@test "no node has drained or holds a file" {
    assert_nodes_clean
}
