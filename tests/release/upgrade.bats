#!/usr/bin/env bats
# A cluster goes from the first release's packages to these, in the manual's order, with jobs running.

load ../e2e/lib/common
load ../e2e/lib/cluster
load site

RELEASE=1b15083

setup() {
    grep -q '^12\.' /etc/debian_version || skip "$RELEASE builds only on Debian 12"
    OLD=$("$ROOT/tests/rig/release.sh" $RELEASE packages)
    install_packages "$OLD" client server node
    cluster_start 2
    use_packages
    server_start
    KNOWN_ANSWER=$(program known_answer.openmpi)
}

teardown() {
    cluster_stop
}

# Each step that ends well adds its id to the file "ended".
write_scripts() {
    cat >step.sh <<END
srun --monitor --mpi=pmix --overlap -N2 -n4 sh -c '$KNOWN_ANSWER >/dev/null && '"\${1:-true}"' &&
    echo \$SLURM_JOB_ID.\$SLURM_STEP_ID' >out.\$\$ && sort -u out.\$\$ >>ended || touch failed
END
    echo 'until [ -e upgraded ]; do sh step.sh; done' >steps.sh
    echo "sh step.sh 'until [ -e upgraded ]; do sleep 0.2; done'" >long-step.sh
    {
        echo 'set -e'
        sed -n 's/^\$ \(mpiacct.* -j 1\)\(,2,3\)\? /\1 /p' "$ROOT/tests/data/formats/1/database.txt"
        echo "mpiacct -j 1; mpiacct -j 1 -nP -o jobid,p2pb,ela,mpip; mpiacct export --prof -j 1.0"
        echo "sqlite3 -readonly $SITE_DB 'SELECT comm_key, op, calls, sent_bytes FROM v1_ops
            JOIN v1_comms USING (comm_key) JOIN v1_steps USING (step_key) WHERE job_key = 1'"
    } >reports.sh
}

has_ended() {
    (($(wc -l <ended) >= $1))
}

let_steps_end() {
    eventually 120 has_ended $(($(wc -l <ended) + 4))
}

restart_server() {
    server_signal TERM
    eventually 60 test ! -e "/proc/$(<"$CLUSTER/mpiacctd.pid")/exe"
    server_start
}

@test "no step is lost, and a script gets the answers that it got before" {
    write_scripts
    as_user alice sh step.sh
    wait_for_jobs
    login sh reports.sh >before.txt
    grep -q '|MPI_COMM_WORLD|4|0-3|' before.txt

    # One job of many steps, one of a step that outlasts the upgrade, and one short job after another.
    as_user alice sbatch --monitor -N2 -n4 --wrap 'sh steps.sh'
    as_user alice sbatch --monitor -N2 -n4 --wrap 'sh long-step.sh'
    as_user alice sh steps.sh &
    let_steps_end
    login mpiacct admin backup "$CLUSTER/site/backup.db"
    install_packages "$BUILD/packages" client server
    restart_server
    let_steps_end
    install_packages "$BUILD/packages" node
    let_steps_end
    touch upgraded
    wait $!
    wait_for_jobs
    flush_nodes
    assert_nodes_clean

    [[ ! -e failed ]]
    login mpiacct -a -nP -o JobID,Data,P2PBytes,Reason | grep -E '^[0-9]+\.[0-9]+\|' >recorded
    assert_equal "$(cut -d '|' -f 1 recorded | sort)" "$(sort ended)"
    # A rank that starts while its node's files are replaced runs uncounted, and says so.
    assert_equal "$(grep -vE '\|complete\|4010000\||\|(none|partial)\|.*upgraded' recorded)" ""
    echo "# $(wc -l <ended) steps, $(grep -c '|complete|' recorded) of them complete" >&3
    assert_equal "$(login mpiacct -a -XnP -o State | sort -u)" COMPLETED
    login sh reports.sh | diff before.txt -
    login mpiacct admin check
}
