#!/usr/bin/env bats
# The preloaded library: what it exports and needs, and what it does with programs it cannot count.
# shellcheck disable=SC2154,SC2317

load lib/common
load lib/probe

FOREIGN=$ROOT/tests/foreign
ARGUMENTS_IN_ORDER=$'1 2 3 4 5 6 7 8 9 10 11 12\n12 11 10 9 8 7 6 5 4 3 2 1'

exports() {
    nm -D --defined-only "$1" | awk '{ print $3 }' | LC_ALL=C sort
}

# unaccounted HEADER: the functions in it that the probe neither has nor lists as passed through.
unaccounted() {
    CCACHE_DISABLE=1 "mpicc.$mpi" -fsyntax-only -aux-info declared -x c "$1"
    grep -oE '\bMPIX?_\w+ \(' declared | tr -d ' (' | LC_ALL=C sort -u | LC_ALL=C comm -23 - <(exports "$SHIM") |
        sed -E 's/^MPIX?_//' | grep -vxEf <(grep '^[^#]' "$ROOT/probe/calls/passed_through.txt") || true
}

# build_foreign COMPILER [FLAG...]: ./program, on ./libmpi.so.
build_foreign() {
    "$@" -I"$ROOT" -shared -fPIC -o libmpi.so "$FOREIGN/libmpi.c"
    "$1" -I"$ROOT" -o program "$FOREIGN/program.c" -L. -lmpi -Wl,-rpath,"$PWD"
}

@test "every function of mpi.h is counted or deliberately passed through" {
    check() {
        echo '#include <mpi.h>' >all.h
        [[ $mpi != openmpi ]] || echo '#include <mpi-ext.h>' >>all.h
        assert_equal "$(unaccounted all.h)" ""
        echo 'int MPI_Teleport(MPI_Comm comm);' >>all.h
        assert_equal "$(unaccounted all.h)" Teleport
    }
    under_each_mpi check
}

@test "the probe exports MPI's, UCX's and its own names, and only five others" {
    assert_equal "$(exports "$SHIM" | grep -vE '^(P?MPIX?_|mpiacct_)' | xargs)" \
        "__asan_default_options dlsym execv execve execvp ucp_init_version ucs_pgtable_lookup ucs_rcache_create ucs_rcache_destroy ucs_rcache_get"
    for mpi in $MPIS; do
        assert_equal "$(exports "${SHIM%.so}-$mpi.so" | xargs)" "mpiacct_backend mpiacct_backend_start"
    done
}

@test "an unknown MPI, or too new a one, gets every argument, and is named as the reason" {
    build_foreign cc
    run -14 mpiacct run -- ./program
    assert_equal "$output" "$ARGUMENTS_IN_ORDER"
    assert_equal "$(last_job Data,Reason)" "none|program uses an unsupported MPI library: Homemade MPI 0.1"
    build_foreign cc -DVERSION='"Open MPI v9.0.1, package: x"'
    run -14 mpiacct run -- ./program
    assert_equal "$(last_job Data,Reason)" "none|program uses an unsupported MPI library: Open MPI 9.0.1"
}

@test "a back end with another version, size or table of calls is not started, and is the reason" {
    local header=probe/shim/backend.h
    mkdir -p lib/mpiacct other/probe/shim
    cp "$SHIM" lib/mpiacct
    build_foreign cc -DVERSION='"MPICH Version: 4.0"'
    # run_with EDIT: runs the program on a back end that was built with that edit to the header.
    run_with() {
        sed "$1" "$ROOT/$header" >other/$header
        cc -Iother -I"$ROOT" -shared -fPIC -o lib/mpiacct/libmpiacct-mpich.so "$FOREIGN/backend.c"
        run -14 mpiacct run -- sh -c "LD_PRELOAD=$PWD/lib/mpiacct/libmpiacct.so exec ./program"
    }
    run_with ''
    assert_contains "$output" wrapped
    for edit in 's/BACKEND_VERSION = /&1 + /' 's/call_table wrappers;/& long more[99];/' \
        's/backend_calls\[\] =/& "MPI_Teleport "/' 's/ mpiacct_backend = / another_name = /'; do
        run_with "$edit"
        assert_equal "$output" "$ARGUMENTS_IN_ORDER"
        assert_contains "$(last_job Data,Reason)" "none|mpiacct was upgraded while program was starting"
    done
    : >lib/mpiacct/libmpiacct-mpich.so
    run -14 mpiacct run -- sh -c "LD_PRELOAD=$PWD/lib/mpiacct/libmpiacct.so exec ./program"
    assert_contains "$(last_job Reason)" "could not load the probe's back end: libmpiacct-mpich.so: file too short"
    rm lib/mpiacct/libmpiacct-mpich.so
    run -14 mpiacct run -- sh -c "LD_PRELOAD=$PWD/lib/mpiacct/libmpiacct.so exec ./program"
    assert_contains "$(last_job Reason)" "MPICH 4.0, for which this installation has no back end"
}

@test "a static program runs unchanged, with the reason" {
    cc -static -I"$ROOT" -o program "$FOREIGN"/{program,libmpi}.c
    run -14 mpiacct run -- ./program
    assert_equal "$output|$(last_job Data)" "$ARGUMENTS_IN_ORDER|none"
    assert_contains "$(last_job Reason)" "statically linked"
    cc -static-pie -I"$ROOT" -o program "$FOREIGN"/{program,libmpi}.c
    run -14 mpiacct run -- ./program
    assert_contains "$(last_job Reason)" "statically linked"
}

@test "a program that looks for MPI finds none where there is none" {
    cc -o optional "$FOREIGN/optional.c"
    run -0 mpiacct run -- ./optional
    assert_equal "$output|$(last_job Data,Reason)" "without MPI|none|no MPI call was seen"
}

@test "on aarch64 the shim passes calls through, and sends them to a back end" {
    local compiler=aarch64-linux-gnu-gcc tree=$PWD/arm/tree/lib/mpiacct
    emulate() {
        qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_PRELOAD="$tree/libmpiacct.so" \
            -E MPIACCT_DUMP_DIR="$PWD" ./program
    }
    make -s -C "$ROOT" CC=$compiler CFLAGS=-O1 SANITIZE= BUILD="$PWD/arm" "$tree/libmpiacct.so"
    build_foreign $compiler
    run -14 emulate
    assert_equal "$output" "$ARGUMENTS_IN_ORDER"
    grep -q 'Homemade MPI' ./*.mpi

    build_foreign $compiler -DVERSION='"MPICH Version: 4.0"'
    $compiler -I"$ROOT" -shared -fPIC -o "$tree/libmpiacct-mpich.so" "$FOREIGN/backend.c"
    run -14 emulate
    assert_equal "$output" "wrapped ${ARGUMENTS_IN_ORDER/$'\n'/$'\n'wrapped }"
}
