#!/usr/bin/env bats
# The probe is preloaded into containers, whose C library may be an old glibc, or musl.
# tests/wide/old_glibc.bats runs it on glibc 2.17.
# shellcheck disable=SC2154

load lib/common
load lib/probe

# too_new FILE: what it needs of a glibc after 2.17. A function that only moved into
# libc.so belongs in a map of probe/runtime.
too_new() {
    objdump -T -p "$1" | awk 'match($0, /GLIBC_[0-9A-Z_.]+/) && (/\*UND\*/ || NF == 4) {
        split(substr($0, RSTART + 6, RLENGTH - 6), number, ".")
        if (number[1] != 2 || number[2] > 17) print $(NF - 1), $NF
    }'
}

@test "the probe needs only the C library, and nothing newer than glibc 2.17" {
    for library in "$SHIM" "${SHIM%.so}"-{openmpi,mpich,abi}.so; do
        assert_equal "$(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^lib(dl|pthread)\./ { print $2 }')" \
            libc.so.6
        assert_equal "$library $(too_new "$library")" "$library "
    done
    assert_contains "$(too_new "$TREE/bin/mpiacct")" ") __libc_start_main"
}

@test "a program on musl runs as it does unmonitored, and is not counted" {
    musl-gcc -I"$ROOT" -shared -fPIC -o libmpi.so "$ROOT/tests/foreign/libmpi.c"
    musl-gcc -I"$ROOT" -o program "$ROOT/tests/foreign/program.c" -L. -lmpi -Wl,-rpath,"$PWD"
    run -14 ./program
    local unmonitored=$output
    run -14 mpiacct run -- ./program
    assert_equal "$output" "$unmonitored"
    assert_contains "$(last_job Data,Reason)" "none|program uses an unsupported MPI library"

    musl-gcc -o optional "$ROOT/tests/foreign/optional.c"
    run -0 mpiacct run -- ./optional
    assert_equal "$output" "$(./optional)"
}
