#!/usr/bin/env bats
# Programs and tools find what they would without the probe, and what gets past it is named.
# shellcheck disable=SC2016,SC2154,SC2317

load lib/common
load lib/probe

SOURCES=$ROOT/tests/absent
RING=$ROOT/tests/bindings/ring.c

# same_both_ways COMMAND...: it succeeds, and prints the same when monitored. Leaves $output.
same_both_ways() {
    run -0 timeout 120 "$@"
    local unmonitored=$output
    run -0 timeout 120 mpiacct run -- "$@"
    assert_equal "$output" "$unmonitored"
}

# run_library FLAGS: runs main of ./ring.so, which is loaded with those flags of dlopen. Not from
# Debian's Python, where UCX crashes under RTLD_DEEPBIND: it then sees another copy of environ.
run_library() {
    cc -w -o loader -include dlfcn.h -x c - <<END
int main(void) { return ((int (*)(int, char **))dlsym(dlopen("./ring.so", $1), "main"))(0, 0); }
END
    timeout 120 mpiacct run -- mpirun.mpich -n 2 ./loader
}

@test "dlsym and weak references find MPI and UCX only where they would unmonitored" {
    cc -o seeker "$SOURCES/seeker.c"
    cc -shared -fPIC -o alone.so "$SOURCES/plugin.c"
    cc -shared -fPIC -o linked.so "$SOURCES/plugin.c" -Wl,--no-as-needed -lmpich
    same_both_ways ./seeker MPI_Init PMPI_Send ucp_init_version ./alone.so
    assert_equal "$(grep -c 'NULL, error' <<<"$output")|${lines[9]}" "9|weak 0, default 0"
    assert_equal "$(last_job Reason)" "no MPI call was seen"
    same_both_ways ./seeker ./linked.so MPI_Init +./linked.so MPI_Init MPIX_Barrier_init printf
    assert_equal "${lines[0]}|${lines[1]}" "weak 1, default 1|default MPI_Init: NULL, error"
    assert_equal "${lines[5]}" "default MPI_Init: found, no error"
}

@test "serial stubs get their own callers' calls, and mpi4py is counted, in whichever order" {
    cc -O2 -shared -fPIC -o serial.so "$SOURCES/serial.c" -lmpiseq_seq
    for steps in "import init load solve" "load solve import init solve" \
        "load import solve init solve"; do
        # shellcheck disable=SC2086
        run -0 timeout 120 mpiacct run -- mpirun.openmpi -n 1 /usr/bin/python3 "$SOURCES/beside_stubs.py" $steps
        assert_equal "$(sort -u <<<"$output")|$(last_job Data,P2PBytes)" "0 42|complete|1000"
    done
}

@test "a program on serial stubs ran no MPI, even if a real one is loaded after them" {
    for also in -lm -lmpich; do
        cc -DPROGRAM -o serial "$SOURCES/serial.c" -lmpiseq_seq -Wl,--no-as-needed $also
        run -42 mpiacct run -- ./serial
        assert_equal "$output|$(last_job Reason)" "|no MPI call was seen"
    done
}

@test "calls through a dlopen handle or dlsym are counted" {
    # shellcheck disable=SC2046
    cc -o by_handle "$SOURCES/by_handle.c" $(pkg-config --cflags mpich)
    for scope in local global; do
        mpiacct run -- mpirun.mpich -n 1 ./by_handle libmpich.so.12 $scope
        assert_equal "$(last_job Data,P2PMsgs,P2PBytes)" "complete|2|100"
    done
}

@test "eager binding is silent and counted, and RTLD_DEEPBIND is named" {
    mpicc.mpich -w -shared -fPIC -Wl,-z,now -o ring.so "$RING"
    cc -o ring ./ring.so
    LD_BIND_NOW=1 same_both_ways mpirun.mpich -n 2 ./ring
    assert_equal "$(last_job Data,P2PBytes)" "complete|2000"
    run -0 run_library RTLD_NOW
    assert_equal "$output|$(last_job Data,P2PBytes)" "|complete|2000"
    run -0 run_library 'RTLD_NOW | RTLD_DEEPBIND'
    assert_contains "$(last_job Data,Reason)" "none|loader calls MPI in a way that the probe cannot see"
}

@test "a library that goes round the probe in a counted rank is named" {
    echo 'int MPI_Barrier(int); int meet(void) { return MPI_Barrier(0x44000000); }' >deep.c
    cc -shared -fPIC -o deep.so deep.c -lmpich
    meet() {
        mpiacct run -- python3 -c "import ctypes, os
mpi = ctypes.CDLL('libmpich.so', os.RTLD_GLOBAL)
mpi.MPI_Init(None, None); ctypes.CDLL('./deep.so', $1).meet(); mpi.MPI_Finalize()"
    }
    meet 0
    assert_equal "$(last_job Data,CollCalls)" "complete|1"
    meet os.RTLD_DEEPBIND
    assert_contains "$(last_job Data,Reason)" "partial|the MPI calls of deep.so are not counted"
}

@test "a library that is linked like the vDSO of Linux 3.10 does no harm" {
    echo 'int high(void) { return 1; }' >high.c
    cc -shared -fPIC -Wl,-Ttext-segment=0xffffffffff700000 -o high.so high.c
    # Makes its dynamic section read-only, so that the loader leaves the addresses in it alone.
    python3 - <<'END'
import struct
elf = bytearray(open("high.so", "rb").read())
for header in range(64, 64 + 56 * elf[56], 56):
    if struct.unpack_from("I", elf, header) == (2,):
        elf[header + 4] = 4
open("high.so", "wb").write(elf)
END
    same_both_ways sh -c 'LD_PRELOAD=$LD_PRELOAD:./high.so exec /bin/echo unharmed'
}

@test "a process without MPI gets no call of malloc from the probe" {
    echo '#include <malloc.h>
        int main(void) { return mallinfo2().arena != 0; }' >heap.c
    cc -o heap heap.c
    same_both_ways ./heap
}

@test "ranks or a launcher that are started with another LD_PRELOAD are named" {
    is_named() {
        mpiacct run -- "${@:2}"
        assert_contains "$(last_job Reason)" "$1 was started without the probe, so any MPI"
    }
    is_named ring-c.openmpi mpirun.openmpi -n 1 -x LD_PRELOAD=libm.so.6 "$PROGRAMS/ring-c.openmpi"
    is_named ring-c.mpich mpirun.mpich -n 1 -genv LD_PRELOAD libm.so.6 "$PROGRAMS/ring-c.mpich"
    is_named mpirun.mpich bash -c 'export LD_PRELOAD=libm.so.6; mpirun.mpich -n 1 true; :'
    is_named mpirun.mpich env -i PATH="$PATH" mpirun.mpich -n 1 true
    is_named mpirun.mpich python3 -c 'import os; del os.environ["LD_PRELOAD"]
os.execv("/usr/bin/mpirun.mpich", ["mpirun.mpich", "-n", "1", "true"])'
    # However many programs a rank's script starts in that way, they leave one file.
    run -0 is_named true env PMIX_RANK=0 bash -c 'unset LD_PRELOAD; /bin/true
        before=$(ls -A "$MPIACCT_DUMP_DIR"); /bin/true; [[ $before == "$(ls -A "$MPIACCT_DUMP_DIR")" ]] && echo same'
    assert_contains "$output" same
    mpiacct run -- env -u LD_PRELOAD true
    assert_equal "$(last_job Reason)" "no MPI call was seen"
}

@test "a container that kept the probe out is named, whatever else ran, and under ulimit -f 0" {
    # Its "exec" is this script.
    ln -s /bin/sh apptainer
    echo '[ "$1" = --cleanenv ] || APPTAINER_CONTAINER=image /bin/true' >./exec
    mpiacct run -- sh -c 'ulimit -f 0; ./apptainer exec --cleanenv image'
    assert_equal "$(last_job Reason)" "the probe was not seen in a container"
    mpiacct run -- sh -c '"$0"; ./apptainer exec --cleanenv image; ./apptainer exec image' "$PROGRAMS/ring-c.mpich"
    assert_contains "$(last_job Data,Reason)" \
        "partial|ranks may be missing, as the probe did not get into the container: apptainer --cleanenv"
    mpiacct run -- sh -c '"$0"; ./apptainer exec image; ./apptainer exec image' "$PROGRAMS/ring-c.mpich"
    assert_equal "$(last_job Data,Reason)" "complete|"
}

@test "a sanitized program runs and is counted, whatever its script does to ASAN_OPTIONS" {
    for sanitizer in address thread; do
        mpicc.mpich -w -fsanitize=$sanitizer -o ring "$RING"
        # UCX's memory hooks do not get on with ThreadSanitizer, nor that with random addresses.
        UCX_MEM_EVENTS=no same_both_ways mpirun.mpich -n 1 setarch -R \
            env ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=report_bugs=0 ./ring
        assert_equal "$(last_job Data,P2PBytes)" "complete|1000"
    done
}

@test "a debugger stops in MPI and sees the program's frames, and the rank is counted" {
    run -0 timeout 120 mpiacct run -- gdb -nx -batch -ex 'set breakpoint pending on' \
        -ex 'tbreak ucp_tag_send_nbx' -ex 'tbreak ucp_init_version' -ex run -ex backtrace -ex delete \
        -ex continue "$PROGRAMS/ring-c.mpich"
    assert_contains "$output" " in main ("
    assert_contains "$output" "exited normally"
    assert_equal "$(last_job Data,P2PBytes)" "complete|1000"
}

@test "a 32-bit program gets no complaint from the loader, and is the reason" {
    [[ $(uname -m) == x86_64 ]] || skip "needs a processor that runs 32-bit x86"
    echo 'void _exit(int); void _start(void) { _exit(0); }' >small.c
    cc -m32 -nostdlib -o small small.c /usr/lib32/libc.so.6
    same_both_ways ./small
    assert_contains "$(last_job Reason)" "small is a 32-bit program"
}
