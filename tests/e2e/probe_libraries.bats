#!/usr/bin/env bats
# Which back end an MPI library gets, and under which name. tests/wide/mpis.bats runs real ones.
# shellcheck disable=SC2154,SC2317

load lib/common
load lib/probe

FOREIGN=$ROOT/tests/foreign

# is_taken_for VERSION_STRING EXPECTED [LIBRARY]: a stand-in with that string gets EXPECTED, which
# is "back end: name", or "none: name".
is_taken_for() {
    local library=${3:-libmpi.so}
    cc -I"$ROOT" -DVERSION="\"$1\"" -shared -fPIC -Wl,-soname,"$library" -o "$library" "$FOREIGN/libmpi.c"
    cc -o program program.o "$library" -Wl,-rpath,"$PWD"
    rm -f ./*.mpi
    run -14 env LD_PRELOAD="$PWD/libmpiacct.so" MPIACCT_DUMP_DIR="$PWD" ./program
    if [[ $2 == none:* ]]; then
        [[ $output != *wrapped* ]]
        strings ./*.mpi | grep -qxF "${2#none: }"
    else
        assert_equal "${lines[0]}" "$2"
    fi
}

@test "each vendor's published version string gets its name and the back end of its ABI" {
    cp "$SHIM" .
    cc -I"$ROOT" -c "$FOREIGN/program.c"
    for name in openmpi mpich abi; do
        cc -I"$ROOT" -DNAME="\"$name\"" -shared -fPIC -o "libmpiacct-$name.so" "$FOREIGN/backend.c"
    done
    is_taken_for 'Intel(R) MPI Library 2019 Update 4 for Linux* OS\n' "mpich: Intel MPI 2019"
    is_taken_for 'MVAPICH2 Version      :\t2.3.7\nMVAPICH2 Release date :' "mpich: MVAPICH 2.3.7"
    is_taken_for 'MPI VERSION    : CRAY MPICH version 8.1.28.2 (ANL base 3.4a2)\n' "mpich: Cray MPICH 8.1.28.2"
    is_taken_for '=== ParaStation MPI 5.10.0-1 ===\n\nMPICH Version:      4.2.2\n' "mpich: ParaStation MPI 5.10.0-1"
    is_taken_for 'Open MPI v4.1.7a1, package: Open MPI root@hpc-kernel-03 Distribution, ident: 4.1.7a1' \
        "openmpi: HPC-X Open MPI 4.1.7a1"
    is_taken_for 'Open MPI v3.1.0, package: IBM Spectrum MPI, ident: 10.03.01.00rtm0, repo rev: x' \
        "openmpi: Spectrum MPI 10.03.01.00rtm0"
    is_taken_for 'Open MPI v10.3.1.03rtm0, package: IBM Spectrum MPI, ident: IBM Spectrum MPI' \
        "openmpi: Spectrum MPI 10.3.1.03rtm0"
    is_taken_for 'MPICH Version:      4.3.2\n' "abi: MPICH 4.3.2 with the standard ABI" libmpi_abi.so.0

    # Each of these has an ABI of its own.
    is_taken_for 'MPICH Version:\t3.0.4\n' "none: MPICH 3.0.4"
    is_taken_for 'MPICH Version:      4.2.3\n' "none: MPICH 4.2.3 with another version of the standard ABI" libmpi_abi.so.0
    is_taken_for 'MPIwrapper Version:\t2.11.0\nMPICH Version: 4.1' "none: "$'MPIwrapper Version:\t2.11.0'
}

@test "a library that lacks calls which its back end knows is counted" {
    local library size=Type_size_x
    library=$(ldd "$PROGRAMS/ring-c.mpich" | awk '/libmpich\./ { print $3 }')
    # MPICH 4.2 calls PMPI_Type_size_x itself, and does not load without it.
    ! grep -q PMPI_Type_size_x < <(readelf --relocs --wide "$library") || size=Type_size_c
    LC_ALL=C sed -E "s/MPI_(Comm_get_parent|$size|Isendrecv|Send_c)\x00/XXX_\1\x00/g" "$library" >"${library##*/}"
    assert_equal "$(nm -D "${library##*/}" | grep -c ' PXXX_')" 4
    LD_LIBRARY_PATH=$PWD monitor mpich 2 ring-c
    assert_equal "$(last_job Data,P2PBytes)" "complete|2000"
}
