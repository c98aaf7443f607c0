#!/bin/bash
# What reading and storing the network devices adds to a step, in a network namespace of its own.
# The adapters are files in memory, so the time that real firmware takes to answer is not in this.
set -euo pipefail
if [[ $EUID == 0 && -z ${IN_NAMESPACE:-} ]]; then
    IN_NAMESPACE=1 exec unshare --net --mount "$0"
fi
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"
((EUID == 0)) || skip "a network namespace needs root"

TURNS=${TURNS:-31} VETH_PAIRS=${VETH_PAIRS:-24} ADAPTERS=${ADAPTERS:-8}
STEP_END=$BUILD/tests/tools/step_end

add_veths() {
    local i
    for i in "$@"; do
        echo "link add a$i up type veth peer name b$i"
        echo "link set b$i up"
        echo "address add 10.216.$i.1/24 dev a$i"
    done | ip -batch -
}

# Each pair carries a request for an address that nobody has.
use_veths() {
    local i
    for i in "$@"; do echo >"/dev/udp/10.216.$i.$((2 + job % 250))/9"; done
}

add_adapters() {
    local i port file
    mount -t tmpfs tmpfs /sys/class
    ln -s ../devices/virtual/net /sys/class/net
    for ((i = 0; i < ADAPTERS; i++)); do
        port=/sys/class/infiniband/mlx5_$i/ports/1
        mkdir -p "$port"/{,hw_}counters
        echo "4: ACTIVE" >"$port/state"
        for file in counters/{port_{xmit,rcv}_{data,packets},port_xmit_{wait,discards},port_rcv_errors} \
            counters/{symbol_error,link_error_recovery,link_downed} \
            hw_counters/{local_ack_timeout,packet_seq,implied_nak_seq}_err; do
            echo 1 >"$port/$file"
        done
    done
}

# With an interface that has hardware behind it, a node's virtual ones are left alone.
add_physical_interface() {
    local file
    rm /sys/class/net
    mkdir -p /sys/class/net/eth0/{device,statistics}
    ln -s /sys/devices/virtual/net/* /sys/class/net
    for file in type carrier carrier_down_count statistics/{rx,tx}_{bytes,packets,errors,dropped}; do
        echo 1 >"/sys/class/net/eth0/$file"
    done
}

# turn BUSY_PAIR...: prints the start's time; and the time and CPU time that the devices add to the end.
turn() {
    local start
    job=$((job + 2))
    start=$("$STEP_END" run/job/with)
    use_veths "$@"
    echo "$start $("$STEP_END" run/job/with run/db $job) $("$STEP_END" run/job/without run/db $((job + 1)))" |
        awk '{ print $1, $3 - $5, $4 - $6 }'
}

# measure TITLE BUSY_PAIR...
measure() {
    local added
    repeat "$TURNS" turn "${@:2}" >turns
    added=$(calc "$(median 2 <turns)")
    echo "$1, $(mpiacct nics --db run/db -j "$job" -nP | wc -l) rows: the start +$(calc "$(median <turns)") ms," \
        "the end +$added ms ($(calc "$(median 3 <turns)") ms of CPU time); $(target "$added" 2 ' ms')"
}

mount -t sysfs sysfs /sys
# IPv6 would keep every interface busy.
sysctl -qe net.ipv6.conf.default.disable_ipv6=1
# A disk's delays would drown the difference.
mkdir run
mount -t tmpfs tmpfs run
clean_up() { umount "$work/run"; }
mkdir -p run/job/{with,without}
job=1
"$STEP_END" run/job/without run/db $job >/dev/null
mapfile -t pairs < <(seq "$VETH_PAIRS")

add_veths 1
measure "2 veths" 1
add_veths "${pairs[@]:1}"
add_adapters
measure "$ADAPTERS adapters and $((2 * VETH_PAIRS)) veths, 2 of them busy" 1
measure "the same, all busy" "${pairs[@]}"
add_physical_interface
measure "the same beside a physical interface" "${pairs[@]}"
