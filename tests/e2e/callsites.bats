#!/usr/bin/env bats
# Call sites. The programs in tests/sites time their own calls, by line.

load lib/common
load lib/probe
load lib/gdb

SOURCE=$ROOT/tests/sites/waits.c

# line_of TEXT: its first line in waits.c.
line_of() {
    grep -nF -m1 -- "$1" "$SOURCE" | cut -d: -f1
}

# agrees_with_program: each line's share is within 2 points of what the file "own" says. On a busy
# machine the program's clock also sees turns that it lost just outside a call: those are allowed for.
agrees_with_program() {
    last callsites Line,Time | tr '|' ' ' >ours
    paste own ours
    awk -v in_mpi="$(last_job MPITime)" '
        NR == FNR { own[$1] += $2; all += $2; next }
        NF == 2 { ours[$1] += $2 }
        END { allowed = 0.02 * in_mpi + (all > in_mpi ? all - in_mpi : 0)
              for (line in own) {
                  lines++
                  if ((ours[line] - own[line]) ^ 2 > allowed ^ 2) exit 1
              }
              exit lines < 7 || allowed > in_mpi / 2 }' own ours
    holds "($(last callsites Time | paste -sd+) - $(last_job MPITime)) ^ 2 < 1e-10"
}

# build NAME [FLAG...]: waits.c as one program, here.
build() {
    mpicc.openmpi -O2 -c -DLIBRARY "${@:2}" -o library.o "$SOURCE"
    mpicc.openmpi -O2 "${@:2}" -o "$1" "$SOURCE" library.o
}

run_here() {
    timeout 120 mpiacct run -- mpirun.openmpi "$@" >own
}

@test "known waits at known lines in C, in the program and in a shared library" {
    check() {
        monitor "$mpi" 2 waits-c >own
        agrees_with_program
        assert_equal "$(last callsites Op,Function,File,Line,Object,Ranks | grep Barrier)" \
            "MPI_Barrier|synchronise|waits.c|$(line_of MPI_Barrier)|libwaits-c.$mpi.so|2"
        assert_equal "$(last callsites Op,Function,RankList | grep Recv | uniq -c | xargs)" \
            "2 MPI_Recv|exchange|0"
        assert_equal "$(last callsites Function,Callers --depth=2 | grep '^sum')" \
            "sum|main (waits.c:$(line_of 'first sum'))
sum|main (waits.c:$(line_of 'second sum'))"
        assert_equal "$(last callsites Op,Callers --depth=2 | grep Barrier)" \
            "MPI_Barrier|main (waits.c:$(line_of '    synchronise();'))"
    }
    under_each_mpi check
}

@test "known waits at known lines in C++, with demangled names" {
    check() {
        monitor "$mpi" 2 waits-cxx >own
        agrees_with_program
        assert_equal "$(last callsites Op,Function | grep -E 'Barrier|Recv' | uniq | xargs)" \
            "MPI_Barrier|solver::synchronise MPI_Recv|solver::exchange"
    }
    under_each_mpi check
}

@test "known waits at known lines through each Fortran binding" {
    check() {
        for binding in header module f08; do
            echo "through $binding"
            monitor "$mpi" 2 "waits-fortran-$binding" >own
            agrees_with_program
            assert_equal "$(last callsites Op,Function,File | grep ^MPI | uniq | xargs)" \
                "MPI_Allreduce|reduce|waits.F90 MPI_Barrier|waits|waits.F90 MPI_Recv|exchange|waits.F90 MPI_Send|exchange|waits.F90"
        done
    }
    under_each_mpi check
}

@test "the programs of one run keep their own names after they are deleted" {
    mpi=openmpi
    build first -g
    build second -g -Dexchange=swap -Wl,--build-id=none
    run_here -n 2 "${BY_RANK[@]}" ./first ./second
    rm first second
    assert_equal "$(last callsites Op,Function,Object | grep -E 'Recv|Send' | uniq | xargs)" \
        "MPI_Recv|exchange|first MPI_Send|swap|second"
    agrees_with_program
}

@test "without debug data the function shows, and another build never lends its names" {
    build plain
    run_here -n 2 ./plain
    assert_equal "$(last callsites Op,Function,File,Line | grep Recv)" "MPI_Recv|exchange||"
    LD_DEBUG=files "$TREE/lib/mpiacct/mpiacct-name" 3000 '' \
        "$(readelf -n plain | awk '/Build ID/ { print $3 }')" plain 1 0 2>loaded
    run -1 grep libdebuginfod loaded

    build whole -g
    build other -g -Dexchange=impostor
    strip -o app whole
    run_here -n 2 ./app 'mv other app'
    id=$(readelf -n whole | awk '/Build ID/ { print $3 }')
    IFS='|' read -r _ function offset build_id < <(last callsites Op,Function,Offset,BuildID | grep Barrier)
    assert_equal "$function $build_id" "app+$offset $id"
    assert_contains "$(addr2line -e whole "$offset")" "waits.c:$(line_of MPI_Barrier)"
    assert_contains "$(mpiacct callsites 2>&1 >/dev/null)" "app, of build id $id, lacks names"
    assert_equal "$(last callsites Op,Function --object=app | grep Barrier)" "MPI_Barrier|app+$offset"
    assert_equal "$(last callsites Op,Site --object=whole | grep Barrier)" \
        "MPI_Barrier|waits.c:$(line_of MPI_Barrier)"

    # The user's own files are looked at again when a report is made.
    cp whole app
    assert_equal "$(last callsites Op,Function | grep Barrier)" "MPI_Barrier|synchronise"
}

@test "show, the findings, diff and the page name the costliest lines" {
    monitor openmpi 2 waits-c >own
    line=$(awk '{ sum[$1] += $2 } END { for (line in sum) print sum[line], line }' own |
        sort -gr | awk 'NR == 1 { print $2 }')
    assert_contains "$(mpiacct show | grep 'Top lines')" "  waits.c:$line (MPI_"
    mpiacct show | awk 'length > 80 { exit 1 }'
    mpiacct callsites | awk 'length > 80 { exit 1 }'
    assert_contains "$(mpiacct html -o /dev/stdout)" "\"waits.c\",$line,"

    # An edit has moved every line down by three.
    { printf '\n\n\n' && cat "$SOURCE"; } >waits.c
    SOURCE=waits.c build moved -g
    run_here -n 2 ./moved
    line=$(line_of MPI_Barrier)
    assert_equal "$(mpiacct diff L1 L2 --by=site -nP -o Op,SiteA,SiteB | grep Barrier)" \
        "MPI_Barrier|waits.c:$line|waits.c:$((line + 3))"
    assert_contains "$(mpiacct diff L1 L2)" "SiteA"

    run -2 mpiacct callsites --depth=9
    assert_contains "$output" "from 1 to 8"
}

@test "the probe walks the stack as backtrace() does, on x86-64 and aarch64" {
    sources=(-w -D_GNU_SOURCE -I"$ROOT" "$ROOT/tests/sites/unwinds.c" "$ROOT"/probe/sites/*.c
        "$ROOT/probe/runtime/mapping.c")
    export MPIACCT_DUMP_DIR=$PWD
    gcc -O2 -o native "${sources[@]}"
    assert_equal "$(./native | xargs)" "same same same"
    aarch64-linux-gnu-gcc -O1 -mbranch-protection=standard -o arm "${sources[@]}"
    assert_equal "$(qemu-aarch64 -L /usr/aarch64-linux-gnu ./arm | xargs)" "same same same"
}

@test "LAMMPS's callers are those that gdb sees" {
    sed 's/^run.*/run 10/' /usr/share/lammps/examples/melt/in.melt >in.melt
    agrees_with_gdb mpirun.openmpi MPI_Allreduce lmp -in in.melt -log none -screen none
}

@test "on 80 columns, long C++ names keep the end that tells them apart" {
    sed 's/^run.*/run 50/' /usr/share/lammps/examples/melt/in.melt >in.melt
    for _ in 1 2; do
        mpiacct run -- timeout 60 mpirun.openmpi -n 2 lmp -in in.melt -log none -screen none
    done
    for report in callsites 'diff L1 L2 --by=site'; do
        # shellcheck disable=SC2086
        run -0 --separate-stderr mpiacct $report --top=all
        assert_contains "$output" "::forward_comm "
        assert_contains "$output" "::reverse_comm "
        awk 'length > 80 { exit 1 }' <<<"$output"
    done
}

@test "a signal handler may call MPI while its thread takes a site" {
    mpicc.openmpi -O2 -rdynamic -o interrupted "$ROOT/tests/sites/interrupted.c"
    mpiacct run -- timeout 60 mpirun.openmpi -n 1 ./interrupted
    assert_equal "$(last_job Data)" complete
}
