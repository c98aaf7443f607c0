#!/usr/bin/env bats
# make, make install and make uninstall. The sources are a copy, with this build's objects.

load lib/common

setup_file() {
    export COPY=$BATS_FILE_TMPDIR/copy
    mkdir "$COPY"
    (cd "$ROOT" && cp -a Makefile collector common docs include mk nettest packaging plugin probe \
        report server sql store tests "$COPY")
    [[ $BUILD == "$ROOT/build" ]] || return 0
    mkdir "$COPY/build"
    cp -a "$BUILD"/{gen,lib,manual,obj,stamps,tree} "$COPY/build"
    build
}

setup() {
    use_own_database
    [[ -d $COPY/build ]] || skip "the build's own tests run on the default build folder only"
    STAGE=$BATS_TEST_TMPDIR/stage
}

build() {
    make --no-print-directory -C "$COPY" -j2 BUILD=build "$@"
}

# planned [ARGUMENT...]: the commands that make would run.
planned() {
    build --dry-run V=1 STRICT=1 "$@"
}

@test "a second make does nothing" {
    run -0 build
    [[ $output != *"  CC "* && $output != *"  LINK "* && $output != *"  GEN "* ]]
}

@test "a changed header or query rebuilds what uses it, and nothing else" {
    run -0 planned --what-if=common/dump/mpi.h
    assert_contains "$output" "collector/dumps/kinds/mpi.c"
    assert_contains "$output" "-o build/tree/lib/mpiacct/libmpiacct-openmpi.so"
    [[ $output != *report/text/units.c* ]]

    run -0 planned --what-if=sql/queries/comms.sql
    assert_contains "$output" "-o build/tree/sbin/mpiacctd"
    [[ $output != *spank_mpiacct.so* ]]
}

@test "every compile and link takes the caller's CC, CFLAGS, CPPFLAGS and LDFLAGS" {
    planned BUILD=other CC=their-cc CFLAGS=-Dtheirs CPPFLAGS=-Dcpp LDFLAGS=-Ltheirs 2>/dev/null |
        sed -e :a -e '/\\$/N; s/\\\n//; ta' | grep -E ' -o other/' >"$BATS_TEST_TMPDIR/commands"
    cd "$BATS_TEST_TMPDIR"
    (($(wc -l <commands) > 200))
    run -1 grep -v '^their-cc ' commands
    assert_equal "$(grep -E '\.c$' commands | grep -vc -- '-Dcpp .*-Dtheirs')" 0
    assert_equal "$(grep -- '-o other/tree/' commands | grep -vc -- -Ltheirs)" 0
}

@test "a part whose library is missing is left out with a notice" {
    run -0 planned BUILD=other MPICH_LIBS= METIS_LIBS= POSTGRES_LIBS=
    assert_contains "$output" "MPICH was not found, so its back end is left out"
    assert_contains "$output" "install libmetis-dev"
    assert_contains "$output" "install libpq-dev"
    [[ $output != *libmpiacct-mpich.so* && $output != *-lmetis* && $output != *libpq.c* ]]
}

@test "a library whose headers do not compile counts as missing" {
    mkdir -p "$BATS_TEST_TMPDIR/ucp/api"
    echo '#error too new' | tee "$BATS_TEST_TMPDIR"/{ucp/api/ucp.h,metis.h,libpq-fe.h}
    run -0 planned BUILD=other CPPFLAGS="-I$BATS_TEST_TMPDIR"
    assert_equal "$(grep -cE '^A usable (UCX|METIS|libpq) was not found' <<<"$output")" 3
    [[ $output != *nettest/pair/* && $output != *-lmetis* && $output != *libpq.c* ]]
}

@test "an optional part that does not compile stops neither make nor make install" {
    echo '#error too new' >>"$COPY/nettest/mpi/direct.c"
    run ! build STRICT=1
    run build install DESTDIR="$STAGE" PREFIX=/usr
    cp "$ROOT/nettest/mpi/direct.c" "$COPY/nettest/mpi"
    assert_equal "$status" 0
    assert_contains "$output" "bin/mpiacct-nettest cannot be built here, so it is left out"
    assert_equal "$(ls "$STAGE/usr/bin")" mpiacct
    [[ -x $STAGE/usr/lib/mpiacct/spank_mpiacct.so && -x $STAGE/usr/lib/mpiacct/libmpiacct-mpich.so ]]
}

@test "a library that comes or goes rebuilds the part that uses it" {
    for change in UCX_LIBS=:nettest/main.c METIS_LIBS=:report/placement/bisect.c \
        POSTGRES_LIBS=:report/postgres/absent.c OPENMPI_LIBS=-lother:libmpiacct-openmpi.so; do
        build >/dev/null
        run -0 planned "${change%%:*}"
        assert_contains "$output" "${change#*:}"
        cp -a "$BUILD/stamps" "$COPY/build"
    done
}

@test "every program and library is hardened" {
    mapfile -t files < <(find "$TREE" -type f -perm -u+x -exec grep -IL . {} +)
    ((${#files[@]} >= 7))
    for file in "${files[@]}"; do
        facts=$(readelf --wide --file-header --segments --dynamic --dyn-syms "$file")
        for sign in 'Type: +DYN' GNU_RELRO 'BIND_NOW' 'GNU_STACK.* RW ' __stack_chk_fail; do
            grep -qE "$sign" <<<"$facts" || { echo "$file lacks $sign" && false; }
        done
    done
}

@test "an installation works wherever it is moved, and uninstall removes all of it" {
    build install DESTDIR="$STAGE" PREFIX=/opt/mpiacct
    for file in bin/mpiacct bin/mpiacct-nettest sbin/mpiacctd lib/mpiacct/spank_mpiacct.so; do
        [[ -x $STAGE/opt/mpiacct/$file ]]
    done
    grep -qx 'ExecStart=/opt/mpiacct/sbin/mpiacctd -D' "$STAGE/opt/mpiacct/lib/systemd/system/mpiacctd.service"

    cp -R "$STAGE/opt/mpiacct" "$BATS_TEST_TMPDIR/moved"
    build uninstall DESTDIR="$STAGE" PREFIX=/opt/mpiacct
    assert_equal "$(find "$STAGE" -type f -o -path '*/opt/mpiacct/*' -name mpiacct)" ""

    PATH=$BATS_TEST_TMPDIR/moved/bin:$PATH
    assert_contains "$(mpiacct run -- printenv LD_PRELOAD)" "$BATS_TEST_TMPDIR/moved/lib/"
    monitor openmpi 4 known_answer
    assert_equal "$(mpiacct -XnP -j last -o P2PMsgs,P2PBytes)" "500|4010000"
}

@test "the packages have the Makefile's version" {
    version=$(mpiacct --version | grep -oE '[0-9]+(\.[0-9]+)+')
    assert_contains "$(head -n 1 "$ROOT/packaging/debian/changelog")" "($version)"
    grep -qE "^Version: +$version$" "$ROOT/packaging/rpm/mpiacct.spec"
    grep -qF "version(\"$version\")" "$ROOT/packaging/spack/package.py"
}

@test "the module file gives the command, the manual and the headers" {
    build install PREFIX="$STAGE"
    install -D -m 644 "$STAGE/share/mpiacct/modulefile" "$BATS_TEST_TMPDIR/modules/mpiacct/1"
    # shellcheck disable=SC2016
    run -0 env -i PATH=/usr/bin HOME="$BATS_TEST_TMPDIR" bash -ec 'source /usr/share/modules/init/bash
        module use "$HOME/modules" && module load mpiacct
        command -v mpiacct; man -w mpiacct; man -w ls >/dev/null
        echo "#include <mpiacct_rcache.h>" | cc -fsyntax-only -x c -
        python3 -B -c "import mpiacct"
        module unload mpiacct; ! command -v mpiacct'
    assert_equal "$output" "$STAGE/bin/mpiacct"$'\n'"$STAGE/share/man/man1/mpiacct.1"
}

@test "the folder check catches a dependency that runs the wrong way" {
    "$COPY/mk/check-folders.sh"
    echo '#include "report/text/units.h"' >"$COPY/common/wrong.h"
    run -1 "$COPY/mk/check-folders.sh"
    rm "$COPY/common/wrong.h"
    assert_contains "$output" "common/wrong.h"
}
