#!/usr/bin/env bats
# The probe, as built against Debian's headers, on conda-forge's builds of other MPIs.
# shellcheck disable=SC2030,SC2031,SC2086,SC2154

load ../e2e/lib/common
load ../e2e/lib/cluster

# The tests of probe_counts.bats that depend most on the library.
COUNTS='^random programs|MPI ignores|intercommunicator|MPI-IO|partitioned|MPI_Pcontrol'
COUNTED_PROGRAMS='generator ignored_arguments topologies file_io newer_calls own_counters'

setup_file() {
    cluster_start 2
}

setup() {
    command -v micromamba >/dev/null || skip "conda-forge's MPIs need micromamba"
    [[ $(uname -m) == x86_64 ]] || skip "these builds are for x86-64"
    cluster_enter
    export FI_PROVIDER=tcp MPIR_CVAR_CH4_NETMOD=ofi
}

teardown_file() {
    cluster_stop
}

conda() {
    "$ROOT/tests/rig/conda.sh" "$@"
}

# use_mpi KIND PREFIX LIBRARY HEADERS: makes that MPI stand for Debian's of the kind, mpich or
# openmpi. Sets mpi, launcher and own, a build folder with the test programs.
use_mpi() {
    mpi=$1 launcher=$2/bin/mpiexec own=$BATS_TEST_TMPDIR/$3
    local libs="-L$2/lib -Wl,-rpath,$2/lib -l$3" name targets=()

    mkdir -p "$own/bin"
    ln -s "$TREE" "$own/tree"
    printf '#!/bin/sh\nexec %s "$@"\n' "$launcher" >"$own/bin/mpirun.$mpi"
    printf '#!/bin/sh\nexec cc -I%s "$@" %s\n' "$4" "$libs" >"$own/bin/mpicc.$mpi"
    chmod +x "$own"/bin/*
    for name in known_answer $COUNTED_PROGRAMS; do targets+=("$own/tests/programs/$name.$mpi"); done
    make -s -C "$ROOT" BUILD="$own" "${mpi^^}_CFLAGS=-I$4" "${mpi^^}_LIBS=$libs" "${targets[@]}" >/dev/null
}

# standard_header: prints a folder whose mpi.h is that of the standard ABI, from MPICH.
standard_header() {
    mkdir -p "$BATS_FILE_TMPDIR/standard"
    cp "$(conda mpich=5.0.2)/include/mpi_abi.h" "$BATS_FILE_TMPDIR/standard/mpi.h"
    # The generator avoids MPICH's faults by these.
    grep -E '^#define MPICH(_NUMVERSION)? ' "$(conda mpich=5.0.2)/include/mpi.h" >>"$BATS_FILE_TMPDIR/standard/mpi.h"
    echo "$BATS_FILE_TMPDIR/standard"
}

counts_are_right() {
    run -0 login env BUILD="$own" MPIS=$mpi SEEDS=2 PATH="$own/bin:$PATH" \
        "$BATS_ROOT/bin/bats" -f "$COUNTS" "$ROOT/tests/e2e/probe_counts.bats"
    assert_equal "${lines[0]}" 1..6
}

# known_answer_is_right LIBRARY PMI: on two nodes, under srun and under the MPI's own launcher.
known_answer_is_right() {
    local program=$own/tests/programs/known_answer.$mpi job
    local expected="COMPLETED|4/4|complete|4010000|4010000|$1"
    local fields=State,Coverage,Data,P2PBytes,OffNodeBytes,Library

    login srun --monitor --mpi="$2" -N2 --ntasks-per-node=2 "$program"
    wait_for_jobs
    assert_equal "srun $(login mpiacct -X -j last -nP -o $fields)" "srun $expected"
    job=$(login sbatch --parsable --monitor -N2 --ntasks-per-node=2 --wrap "$launcher -n 4 $program")
    wait_for_job "$job"
    cat "slurm-$job.out"
    assert_equal "sbatch $(login mpiacct -X -j "$job" -nP -o $fields)" "sbatch $expected"
    assert_equal $(($(login mpiacct ranks -j "$job" -nP -o P2PRecvBytes | paste -sd+))) 4010000
}

# fortran_is_counted PREFIX HEADERS: the Fortran library is the vendor's own, and could skip the probe.
fortran_is_counted() {
    gfortran -w -fallow-argument-mismatch -DBINDING_header -I"$2" -o "$own/ring" \
        "$ROOT/tests/bindings/ring.F90" -L"$1/lib" -Wl,-rpath,"$1/lib" -lmpifort -lmpi
    login srun --monitor --mpi=pmi2 -N2 -n2 "$own/ring"
    assert_equal "$(login mpiacct -X -j last -nP -o P2PMsgs,P2PBytes)" "20|2000"
}

@test "Intel MPI" {
    prefix=$(conda --no-deps impi_rt=2021.17.0)
    # The package has no headers, and its ABI is MPICH's.
    export I_MPI_ROOT=$prefix FI_PROVIDER_PATH=$prefix/lib I_MPI_PIN=off I_MPI_WAIT_MODE=1
    use_mpi mpich "$prefix" mpi "$(pkg-config --variable=includedir mpich)"
    I_MPI_FABRICS=shm I_MPI_HYDRA_BOOTSTRAP=fork counts_are_right
    export I_MPI_PMI_LIBRARY=libpmi2.so.0 LD_LIBRARY_PATH=$prefix/lib
    known_answer_is_right "Intel MPI 2021.17" pmi2
    fortran_is_counted "$prefix" "$(conda mpich=3.4.3)/include"
}

@test "MVAPICH" {
    prefix=$(conda mvapich=4.1=h079d206_22)
    use_mpi mpich "$prefix" mpi "$prefix/include"
    counts_are_right
    known_answer_is_right "MVAPICH 4.1" pmi2
    fortran_is_counted "$prefix" "$prefix/include"
}

@test "MPICH 3, which lacks the calls of MPI 4" {
    prefix=$(conda mpich=3.4.3)
    use_mpi mpich "$prefix" mpi "$prefix/include"
    counts_are_right
    known_answer_is_right "MPICH 3.4.3" pmi2
    fortran_is_counted "$prefix" "$prefix/include"
}

@test "MPICH 5" {
    prefix=$(conda mpich=5.0.2)
    use_mpi mpich "$prefix" mpi "$prefix/include"
    counts_are_right
    known_answer_is_right "MPICH 5.0.2" pmi2
    fortran_is_counted "$prefix" "$prefix/include"
}

@test "MPICH 5 with the standard ABI" {
    use_mpi mpich "$(conda mpich=5.0.2)" mpi_abi "$(standard_header)"
    counts_are_right
    known_answer_is_right "MPICH 5.0.2 with the standard ABI" pmi2

    # No build of MPICH 4.3 has that library. It differs from this one in lacking a call.
    LC_ALL=C sed 's/MPI_Abi_get_version/XXX_Abi_get_version/g' "$(conda mpich=5.0.2)/lib/libmpi_abi.so.1" >"$own/libmpi_abi.so.1"
    LD_LIBRARY_PATH=$own:$(conda mpich=5.0.2)/lib known_answer_is_right "MPICH 5.0.2 with the standard ABI" pmi2
}

@test "Open MPI 5" {
    prefix=$(conda openmpi=5.0.11)
    use_mpi openmpi "$prefix" mpi "$prefix/include"
    counts_are_right
    # Allowed to oversubscribe, this mpirun would put every rank on the first node.
    unset PRTE_MCA_rmaps_default_mapping_policy OMPI_MCA_rmaps_base_oversubscribe
    known_answer_is_right "Open MPI 5.0.11" pmix
}

@test "our declarations of the standard ABI agree with MPICH's" {
    local ours=$ROOT/probe/abi/mpi.h header
    cd "$BATS_TEST_TMPDIR"
    {
        printf '#include <mpi.h>\n#include <stdio.h>\nint main(void) {\n'
        sed -nE 's/^#define (MPI_\w+) .*/printf("\1 %ld\\n", (long)\1);/p' "$ours"
        echo 'printf("%zu", sizeof(MPI_Status)); }'
    } >values.c
    header=$(standard_header)
    cc -I"${ours%/*}" -o ours values.c
    cc -I"$header" -o theirs values.c
    diff <(./ours) <(./theirs)
    (($(./ours | wc -l) > 50))
    # C refuses a second declaration of a function that differs from the first.
    sed -n '/^int PMPI/,$p' "$ours" | cc -fsyntax-only -include "$header/mpi.h" -x c -
}
