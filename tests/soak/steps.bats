#!/usr/bin/env bats
# Many short steps in a row, through the daemon. STEPS=N changes how many.

load ../e2e/lib/common
load ../e2e/lib/cluster

setup_file() {
    cluster_start 2
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

run_steps() {
    local step
    for ((step = 0; step < $1; step++)); do
        as_user alice srun --jobid="$job" --monitor --mpi=pmix -n2 "$(program ring-c.openmpi)" >/dev/null
    done
}

# Its descriptors, threads, and KiB of memory that no file backs.
daemon_size() {
    local process
    process=/proc/$(<"$CLUSTER/mpiacctd.pid")
    echo "$(find "$process/fd" -mindepth 1 | wc -l)" \
        "$(awk '/^Threads/ { threads = $2 } /^RssAnon/ { memory = $2 } END { print threads, memory }' "$process/status")"
}

@test "short steps leave no files on the nodes, and the daemon does not grow" {
    local steps=${STEPS:-500}
    use_server
    server_start
    job=$(CLUSTER_USER=alice allocate --time=60)
    run_steps $((steps / 5))
    read -r descriptors threads memory < <(daemon_size)
    run_steps $((steps - steps / 5))
    read -r -a after < <(daemon_size)
    echo "# daemon: $descriptors descriptors, $threads threads, $memory KiB; then ${after[*]}" >&3
    assert_equal "${after[0]} ${after[1]}" "$descriptors $threads"
    # SQLite's page cache, of 2 MB by default, fills as the file grows.
    ((after[2] - memory < 2048))

    release "$job"
    assert_nodes_clean
    # Two ranks send ten messages of 100 B each.
    assert_equal "$(as_user alice mpiacct -X -j "$job" -nP -o Data,P2PMsgs,P2PBytes)" \
        "complete|$((20 * steps))|$((2000 * steps))"
}
