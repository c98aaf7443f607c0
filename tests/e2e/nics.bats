#!/usr/bin/env bats
# mpiacct nics on four nodes under two switches with a throttled uplink, against the kernel.
# shellcheck disable=SC2016

load lib/common
load lib/cluster

setup_file() {
    # A step with fewer cores than the machine really has counts as shared.
    CLUSTER_CPUS=$(nproc --all) CLUSTER_SWITCHES=2 CLUSTER_UPLINK=200mbit cluster_start 4
}

setup() {
    cluster_enter
}

teardown_file() {
    cluster_stop
}

# Prints NODE|SENT|RECEIVED for each. It takes another way than mpiacct, through /proc.
kernel_counts() {
    local node
    for node in n1 n2 n3 n4; do
        on_node "$node" awk -v node="$node" '$1 == "eth0:" { print node "|" $10 "|" $2 }' /proc/net/dev
    done
}

# assert_as_counted SRUN-ARGUMENT...: to within 2%, on each node and in each direction.
assert_as_counted() {
    local before after
    before=$(kernel_counts)
    login srun --monitor -N4 --ntasks-per-node=1 "$@"
    after=$(kernel_counts)
    paste -d '|' <(echo "$before") <(echo "$after") <(login mpiacct nics -nP -o Node,SentBytes,RecvBytes) |
        awk -F '|' '{ sent = $8 / ($5 - $2); received = $9 / ($6 - $3); print $7, sent, received }
            $7 == $1 && sent > 0.98 && sent <= 1 && received > 0.98 && received <= 1 { good++ }
            END { exit good != 4 || NR != 4 }'
}

@test "nics is within 2% of the kernel's counters, with MPI and without" {
    assert_as_counted --mpi=pmix "$(program evidence.openmpi)" reduce 4 1048576
    assert_equal "$(login mpiacct nics -nP -o Device,Type,Gbps,Rate,Errors,Retries | uniq)" \
        "eth0|Ethernet|10|1250000000|0|"

    # Node i sends 2 + i MB to the next.
    assert_as_counted python3 -Sc '
import os, socket, threading, time
own = int(os.environ["SLURM_NODEID"]) + 1
listener = socket.create_server((f"n{own}", 5000))
receiver = threading.Thread(target=lambda: listener.accept()[0].makefile("rb").read())
receiver.start()
while (sender := socket.socket()).connect_ex((f"n{own % 4 + 1}", 5000)):
    time.sleep(0.05)
sender.sendall(bytes((2 + own) * 1000000))
sender.shutdown(socket.SHUT_WR)
sender.recv(1)
receiver.join()'
    # TCP sends again what the throttled uplink drops, so the payload is only a lower bound.
    assert_equal "$(login mpiacct nics -nP -o Node,SentBytes |
        awk -F '|' '$2 > (2 + NR) * 1e6 { print $1 }' | xargs)" "n1 n2 n3 n4"
    assert_equal "$(login mpiacct findings -nP -o Kind | grep link)" ""
}

# make_adapter NODE RATE: its /sys/class now has only a made-up InfiniBand port, at $PORT.
PORT=/sys/class/infiniband/mlx5_0/ports/1
make_adapter() {
    on_node "$1" sh -ec 'mount -t tmpfs tmpfs /sys/class; mkdir -p "$1/counters"; cd "$1"
        echo "4: ACTIVE" >state; echo "$2" >rate; echo 5 >counters/symbol_error' sh "$PORT" "$2"
}

@test "a link with errors and a slow one are named, and a node that another job used is marked" {
    local node job
    for node in n1 n2 n3; do make_adapter "$node" "200 Gb/sec (4X HDR)"; done
    make_adapter n4 "100 Gb/sec (2X HDR)"
    wait_for_jobs
    job=$(allocate)
    # On n2, the step lasts until the other job has come and gone.
    login srun --jobid="$job" --monitor --cpus-per-task="$(nproc --all)" sh -c '
        [ "$SLURMD_NODENAME" = n2 ] || exit 0
        echo 105 >"$1/counters/symbol_error"
        until [ -e over ]; do sleep 0.1; done' sh "$PORT" &
    eventually 60 on_node n2 grep -q 105 "$PORT/counters/symbol_error"
    assert_contains "$(login mpiacct nics -j "$job" --live -nP -o Node,Errors)" "n2|100"
    login srun --monitor --nodelist=n2 true
    touch over
    wait $!
    release "$job"

    assert_equal "$(login mpiacct nics -j "$job" -nP -o Node,Device,Gbps,Errors,Shared | xargs)" \
        "n1|mlx5_0:1|200|0|no n2|mlx5_0:1|200|100|yes n3|mlx5_0:1|200|0|no n4|mlx5_0:1|100|0|no"
    assert_equal "$(login mpiacct findings -j "$job" -nP -o Kind | xargs)" "link-errors slow-link"
    run -0 login mpiacct show -j "$job"
    assert_contains "$output" "mlx5_0:1 on n2 had 100 errors (symbol_error=100)"
    assert_contains "$output" "--exclude=n4"
}
