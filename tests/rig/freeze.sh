#!/bin/bash
# usage: tests/rig/freeze.sh VERSION
# Keeps what this build stores, and what it reports of that, as tests/data/formats/VERSION.
# Run it once for each release that changes a format, as root and after "make test-programs".
# shellcheck source-path=SCRIPTDIR/../e2e
set -euo pipefail
cd "$(dirname "$0")/../e2e"
source lib/common.bash
source lib/cluster.bash
source lib/frozen.bash

target=$ROOT/tests/data/formats/${1:?usage: $0 VERSION}
mkdir -p "${target%/*}"
mkdir "$target"
trap cluster_stop EXIT
CLUSTER_SWITCHES=2 cluster_start 2
mkdir dumps bundles
chmod 700 bundles

# keep_dumps NAME -nTASKS PROGRAM...: one job of alice's, whose dumps are kept too.
keep_dumps() {
    mkdir "dumps/$1"
    # The copy of a node's last task is the one that stays.
    # shellcheck disable=SC2016
    as_user alice srun --monitor --mpi=pmix -N2 -J "$1" "$2" sh -c \
        '"$@" && flock "$TMPDIR" cp "${MPIACCT_DUMP_DIR:?}"/*.* "$TMPDIR"' sh "${@:3}" >/dev/null
    find "$CLUSTER"/nodes/n?/local -maxdepth 1 -type f -name '*.*' -exec mv -t "dumps/$1" {} +
}

# With the database out of reach, every bundle stays in its outbox.
configure Database=/dev/null/mpiacct.db
keep_dumps answer -n4 "$(program known_answer.openmpi)"
OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any UCX_TLS=self,tcp \
    UCX_PROTO_ENABLE=y keep_dumps churn -n2 "$(program rcache_churn.openmpi)"
OMPI_MCA_osc=pt2pt keep_dumps nettest -n2 mpiacct-nettest --time 2 --seed 1
keep_dumps regions -n2 "$(program regions.openmpi)" nested
keep_dumps stuck -n2 sh -c "timeout -s KILL 5 $(program mishaps.openmpi) deadlock || true"
wait_for_jobs
cp "$CLUSTER"/nodes/n?/local/spool/*.bundle bundles
configure
flush_nodes
mpiacct admin backup mpiacct.db
tar --create --zstd --sparse --owner=0 --group=0 --file "$target/stored.tar.zst" dumps bundles mpiacct.db

# ask JOB VIEW...: names every field, so that those of later releases change nothing.
ask() {
    local fields
    fields=$(mpiacct "${@:2}" -j "$1" --db "$database" -P -o ALL | sed -n 1p | tr '|' '\n' |
        grep -vxE "$unfrozen" | paste -sd,)
    echo "$ mpiacct ${*:2} -j $1 -P -o $fields"
}

# ask_views PREFIX: the views of the five jobs, whose ids start so.
ask_views() {
    local view
    for view in comms ops peers sizes ranks timeline; do ask "${1}1" $view; done
    for view in rank size; do ask "${1}2" rcache --by=$view; done
    # Its times count from the job's start, which for loaded dumps is now.
    unfrozen+='|Time' ask "${1}2" rcache --by=time
    for view in test node pair; do ask "${1}3" nettest --by=$view; done
    ask "${1}1" ops --by=rank
    ask "${1}4" regions
    ask "${1}5" ranks
}

ask_database() {
    local view
    ask 1,2,3,4,5 list
    ask_views ''
    ask 1 callsites
    ask 1 nics
    ask 1 peers --by=switch
    for view in $(sqlite3 mpiacct.db "SELECT name FROM sqlite_master WHERE name GLOB 'v[0-9]*_*'"); do
        echo "$ SELECT $(sqlite3 mpiacct.db "SELECT group_concat(name) FROM pragma_table_info('$view')") FROM $view"
    done
}

database=mpiacct.db unfrozen=''
ask_database >questions
replay mpiacct.db <questions >"$target/database.txt"

# Loaded dumps take their node's name, and their sites' names, from the machine that runs the test.
load_dumps dumps.db
database=dumps.db unfrozen='(Src|Dst)?Node|LastSite'
ask_views L | replay dumps.db >"$target/dumps.txt"
