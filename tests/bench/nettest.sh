#!/bin/bash
# mpiacct-nettest beside ucx_perftest and a bare MPI loop, over shared memory and over TCP.
# The two of each pair take turns, and the turn with the median ratio counts. The best of each would
# not do: a virtual machine's cores now and then share a cache, which halves one run's latency.
set -euo pipefail
BUILD=${BUILD:-$(dirname "$0")/../../build}
ROUNDS=${ROUNDS:-15}
PATH=$BUILD/tree/bin:$PATH:/usr/sbin:/sbin

command -v ucx_perftest >/dev/null || { echo "skipped: ucx_perftest is not installed" && exit; }
# ucx_perftest listens on every address, so it gets a network of its own.
if [[ ${1:-} != inside ]]; then
    unshare --map-root-user --net true || { echo "skipped: needs a network namespace" && exit; }
    exec unshare --map-root-user --net "$0" inside
fi
ip link set lo up

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo UCX_NET_DEVICES=lo
XDG_DATA_HOME=$(mktemp -d)
export XDG_DATA_HOME
trap 'rm -rf "$XDG_DATA_HOME"' EXIT
port=14000

# ours ARG...: the exact figure, and so with the probe loaded.
ours() {
    mpiacct run --local -- timeout 60 mpirun.openmpi -n 2 --bind-to core mpiacct-nettest "$@" >/dev/null
    mpiacct nettest --local -j last -nP -o Avg
}

# perftest COLUMN ARG...
perftest() {
    local column=$1
    shift
    timeout 60 ucx_perftest -p "$port" -c 0 >/dev/null &
    until ss --no-header --listening --tcp "sport = $port" | grep -q .; do sleep 0.05; done
    timeout 60 ucx_perftest 127.0.0.1 -p "$port" -c 1 -f "$@" |
        awk -v column="$column" '/^ *[0-9]/ { figure = $column } END { print figure }'
    wait
}

bare_ring() {
    timeout 60 mpirun.openmpi -n 2 --bind-to core "$BUILD/tests/programs/bare_ring.openmpi"
}

# compare TITLE UNITS OURS THEIRS
compare() {
    local first=$((port + 1))
    ((port += ROUNDS))
    # shellcheck disable=SC2030
    for ((port = first; port < first + ROUNDS; port++)); do
        # shellcheck disable=SC2086
        echo "$(ours $3) $($4)"
    done | awk 'NF != 2 { print "a run failed" >"/dev/stderr"; exit 1 } { print $1 / $2, $0 }' |
        sort -g | awk -v title="$1" -v units="$2" '
        { ratio[NR] = $1; ours[NR] = $2; theirs[NR] = $3 }
        END {
            m = int((NR + 1) / 2)
            met = units == "usec" ? ratio[m] <= 1.1 : ratio[m] >= 0.9
            printf "%-39s %9.3f against %9.3f %-5s  ratio %.2f (%.2f to %.2f), target %s: %s\n",
                title, ours[m], theirs[m], units, ratio[m], ratio[1], ratio[NR],
                units == "usec" ? "<= 1.10" : ">= 0.90", met ? "met" : "missed"
        }'
}

# over NAME UCX_TLS BTL LATENCY_ITERATIONS BANDWIDTH_ITERATIONS
over() {
    export UCX_TLS=$2 OMPI_MCA_btl=$3
    compare "pair, 8 B, $1, against ucx_perftest" usec 'pair --tests tag-latency' \
        "perftest 4 -t tag_lat -s 8 -n $4"
    compare "pair, 1 MiB, $1, against ucx_perftest" MiB/s 'pair --tests tag-bandwidth' \
        "perftest 6 -t tag_bw -s 1048576 -n $5 -w 100"
    compare "ring-latency, $1, against a bare loop" usec '--node-per-rank --tests ring-latency' \
        bare_ring
}

over shm tcp,sm self,vader 2000000 5000
over TCP tcp self,tcp 100000 2000
