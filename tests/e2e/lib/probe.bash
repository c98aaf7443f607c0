# For tests of the probe, without Slurm.

# MPIS=mpich tests/run probe tries one alone.
MPIS=${MPIS:-openmpi mpich}
SHIM=$TREE/lib/mpiacct/libmpiacct.so

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
}

# under_each_mpi FUNCTION: calls it with $mpi set, and says which that is in case it fails.
under_each_mpi() {
    for mpi in $MPIS; do
        echo "under $mpi"
        "$1"
    done
}

# bare RANKS PROGRAM [ARG...]: as monitor, but without the probe.
bare() {
    timeout 120 "mpirun.$mpi" -n "$1" "$PROGRAMS/$2.$mpi" "${@:3}"
}

# last VIEW FIELDS [OPTION...]: the last job's rows, sorted.
last() {
    mpiacct "$1" -j last -n -P -o "$2" "${@:3}" | LC_ALL=C sort
}

last_job() {
    mpiacct -X -j last -n -P -o "$1"
}

# has_mpi_4: whether $mpi has the calls that MPI 4 added.
has_mpi_4() {
    printf '#include <mpi.h>\n#if MPI_VERSION < 4 && OMPI_MAJOR_VERSION < 5\n#error\n#endif\n' |
        "mpicc.$mpi" -E -x c - >/dev/null 2>&1
}

# holds CONDITION: an expression of awk.
holds() {
    awk "BEGIN { exit !($1) }" || { echo "expected $1" >&2 && return 1; }
}

# Sums the generator's lines of one KIND, by their first two fields.
expected() {
    awk -F'|' -v kind="$1" '$1 == kind {
            key = $2 "|" $3; fields = NF; keys[key]
            for (i = 4; i <= NF; i++) sum[key, i] += $i
        }
        END { for (key in keys) {
            printf "%s", key
            for (i = 4; i <= fields; i++) printf "|%.0f", sum[key, i]
            print ""
        } }' expected.* | LC_ALL=C sort
}
