# Loaded by every bats file and benchmark: where things are, MPI without Slurm, and assertions.
# shellcheck disable=SC2034

[[ -z ${BATS_VERSION:-} ]] || bats_require_minimum_version 1.5.0

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
BUILD=${BUILD:-$ROOT/build}
TREE=$BUILD/tree
PROGRAMS=$BUILD/tests/programs
TOOLS=$BUILD/tests/tools
PATH=$TREE/bin:$TREE/sbin:$PATH:/usr/sbin:/sbin

# Outside the rig, Slurm's commands fail at once instead of finding this machine's own cluster.
export SLURM_CONF=/dev/null
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_hwloc_base_binding_policy=none OMP_NUM_THREADS=1
# The same for Open MPI 5's mpirun.
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
# Looking for hardware that no test has would double the time that each MPI program takes to start.
export OMPI_MCA_mtl=^psm,psm2,ofi HWLOC_PLUGINS_PATH=/nonexistent HWLOC_COMPONENTS=-x86,-linuxio

# mpirun -n 2 "${BY_RANK[@]}" COMMAND COMMAND stands in for "A : B", which crashes Open MPI 5.0.7.
# shellcheck disable=SC2016
BY_RANK=(sh -c 'shift "$OMPI_COMM_WORLD_RANK"; eval "exec $1"' sh)

# use_own_database: a database for this test alone, and traffic on loopback only. Open MPI 5's mpirun
# also listens on the other interfaces, and refuses to start if told not to.
use_own_database() {
    export XDG_DATA_HOME=${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR}/data
    export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm
    unset MPIACCT_CONF MPIACCT_FORMAT
}

# monitor MPI RANKS PROGRAM [ARG...]: run tests/programs/PROGRAM under "mpiacct run".
monitor() {
    local mpi=$1 ranks=$2 program=$3
    shift 3
    timeout 120 mpiacct run -- "mpirun.$mpi" -n "$ranks" "$PROGRAMS/$program.$mpi" "$@"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] && return
    printf 'expected:\n%s\nactual:\n%s\n' "$2" "$1" >&2
    return 1
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] && return
    printf 'expected to find:\n%s\nin:\n%s\n' "$2" "$1" >&2
    return 1
}

# eventually SECONDS COMMAND...: retry until COMMAND succeeds.
eventually() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { "$@"; return; }
        sleep 0.1
    done
}
