#!/usr/bin/env bats
# conda-forge's Apptainer under srun --monitor, as an ordinary user, with the binds that we ship.
# shellcheck disable=SC2154

load ../e2e/lib/common
load ../e2e/lib/cluster

# libraries_of PROGRAM: the paths of the shared libraries that it loads.
libraries_of() {
    ldd "$1" | grep -o '/[^ ]*'
}

# A copy that every user can reach, with its own apptainer.conf.
install_apptainer() {
    local prefix own=$CLUSTER/apptainer
    prefix=$("$ROOT/tests/rig/conda.sh" apptainer=1.4.5)
    mkdir -p "$own"/{bin,lib,libexec,etc,var/apptainer/mnt/session}
    cp "$prefix/bin/apptainer" "$own/bin"
    cp -R "$prefix/libexec/apptainer" "$own/libexec"
    cp -R "$prefix/etc/apptainer" "$own/etc"
    libraries_of "$prefix/libexec/apptainer/bin/starter" | grep -F "$prefix" | xargs -r cp -t "$own/lib"
    export PATH=$own/bin:$PATH APPTAINER_SITE_CONF=$own/etc/apptainer/apptainer.conf
    cp "$APPTAINER_SITE_CONF" "$CLUSTER/apptainer.plain"
}

# new_image NAME: a folder with what every image has, and /bin/seven, which exits with 7.
new_image() {
    local image=$IMAGES/$1
    mkdir -p "$image"/{bin,lib64,etc,dev,proc,sys,tmp,var/tmp}
    touch "$image"/etc/{passwd,group,hosts,resolv.conf}
    cp "$(command -v busybox)" "$image/bin/sh"
    "${@:2}" -o "$image/bin/seven" -x c - <<<'int main(void) { return 7; }'
}

make_debian_image() {
    new_image debian cc
    cp "$PROGRAMS/known_answer.mpich" "$IMAGES/debian/bin/known_answer"
    { libraries_of "$PROGRAMS/known_answer.mpich" && ls /lib/*-linux-gnu/lib{dl.so.2,pthread.so.0}; } |
        xargs cp --parents -t "$IMAGES/debian"
}

# CentOS 7's glibc, and an MPICH that was built for it.
make_old_image() {
    local sysroot mpich compile
    sysroot=$(echo "$("$ROOT/tests/rig/conda.sh" --no-deps sysroot_linux-64=2.17)"/*-linux-gnu/sysroot)
    mpich=$("$ROOT/tests/rig/conda.sh" mpich=3.4.3)
    compile=(cc --sysroot="$sysroot" -B"$sysroot/usr/lib64" -L"$sysroot/usr/lib64" -L"$sysroot/lib64")
    new_image old "${compile[@]}"
    "${compile[@]}" -w -I"$mpich/include" -o "$IMAGES/old/bin/known_answer" "$ROOT/tests/programs/known_answer.c" \
        "$mpich/lib/libmpi.so" -Wl,--allow-shlib-undefined,--unresolved-symbols=ignore-in-shared-libs
    cp "$sysroot"/lib64/{ld-linux-x86-64.so.2,lib{c,m}.so.6,lib{dl,nss_files}.so.2,libpthread.so.0,lib{rt,util}.so.1} \
        "$mpich/lib/libmpi.so.12" "$IMAGES/old/lib64"
    libraries_of "$mpich/lib/libmpi.so" | grep -F "$mpich" | xargs -r cp -t "$IMAGES/old/lib64"
}

make_musl_image() {
    new_image musl musl-gcc
    cp --parents /lib/ld-musl-*.so.1 "$IMAGES/musl"
}

can_run() {
    command -v micromamba >/dev/null && [[ $(uname -m) == x86_64 ]]
}

setup_file() {
    can_run || return 0
    cluster_start 1
    export IMAGES=$CLUSTER/images
    install_apptainer
    make_debian_image
    make_old_image
    make_musl_image
    ((EUID != 0)) || { export CLUSTER_USER=alice && CLUSTER_USER='' login chown -R alice "$IMAGES"; }
}

setup() {
    can_run || skip "conda-forge's Apptainer and old glibc need micromamba and x86-64"
    cluster_enter
    # Over TCP, Debian's MPICH often hangs in MPI_Finalize, monitored or not.
    export UCX_TLS=self,sysv FI_PROVIDER=tcp
    RUN_DIR=$CLUSTER/local/run
    CLUSTER_USER='' on_node n1 mkdir -p "$RUN_DIR"
    # The cluster is under /tmp, which would show a container all of it.
    sed 's/^mount tmp = yes/mount tmp = no/' "$CLUSTER/apptainer.plain" >"$APPTAINER_SITE_CONF"
}

teardown_file() {
    unset CLUSTER_USER
    cluster_stop
}

add_shipped_binds() {
    sed "s|= .*/lib/mpiacct|= $INSTALLED/lib/mpiacct|; s|/run/mpiacct|$RUN_DIR|" \
        "$INSTALLED/share/mpiacct/apptainer.conf" >>"$APPTAINER_SITE_CONF"
}

last_step() {
    CLUSTER_USER='' login mpiacct -anP -o "$1" | tail -n 1
}

# counts IMAGE [OPTION...]
counts() {
    login srun --monitor --mpi=pmi2 -n4 apptainer exec "${@:2}" "$IMAGES/$1" known_answer
    assert_equal "$(last_step Data,P2PMsgs,P2PBytes)" "complete|500|4010000"
}

# runs_as_unmonitored REASON COMMAND...
runs_as_unmonitored() {
    run -7 login srun "${@:2}"
    run -7 --separate-stderr login srun --monitor "${@:2}"
    assert_contains "$(last_step Reason)" "$1"
}

@test "known_answer is counted in a container, whose user binds nothing" {
    add_shipped_binds
    counts debian
}

@test "it is counted in an image with glibc 2.17" {
    add_shipped_binds
    assert_contains "$("$IMAGES/old/lib64/ld-linux-x86-64.so.2" "$IMAGES/old/lib64/libc.so.6")" "version 2.17"
    counts old
}

@test "a program without MPI is not blamed on its container, also on musl" {
    add_shipped_binds
    for image in debian musl; do
        runs_as_unmonitored "no MPI call was seen" apptainer exec "$IMAGES/$image" seven -e --containall
        [[ $stderr != *mpiacct* ]]
    done
}

@test "--cleanenv and --containall keep the probe out in silence, however they are given" {
    add_shipped_binds
    runs_as_unmonitored "apptainer --cleanenv drops" apptainer -q exec -B /sys -ie "$IMAGES/debian" seven
    [[ $stderr != *mpiacct* ]]
    runs_as_unmonitored "apptainer --containall drops" sh -c "apptainer exec --pwd / --containall $IMAGES/musl seven"
    [[ $stderr != *mpiacct* ]]
    APPTAINER_CLEANENV=1 runs_as_unmonitored "--cleanenv drops" apptainer exec "$IMAGES/debian" seven
}

@test "--contain and --writable skip the binds, and the loader warns" {
    add_shipped_binds
    for option in --contain --writable; do
        runs_as_unmonitored "apptainer $option skips" apptainer exec "$option" "$IMAGES/debian" seven
        assert_contains "$stderr" "cannot be preloaded"
    done
}

@test "--writable is counted in an image that has the two folders" {
    add_shipped_binds
    cp -a "$IMAGES/debian" "$IMAGES/prepared"
    mkdir -p "$IMAGES/prepared"{"$INSTALLED/lib/mpiacct","$RUN_DIR"}
    counts prepared --writable --no-home
}

@test "without the binds a container runs, and Reason and doctor name them" {
    runs_as_unmonitored "entries in apptainer.conf" apptainer exec "$IMAGES/debian" seven
    run on_node n1 mpiacct doctor -nP -o Check,Result,Fix
    assert_contains "$output" "apptainer|warning|add to it:"
    assert_contains "$output" "bind path = $RUN_DIR"
    add_shipped_binds
    assert_contains "$(on_node n1 mpiacct doctor -nP -o Check,Result)" "apptainer|ok"
}

@test "doctor finds the missing RunDir with which no container starts" {
    add_shipped_binds
    wait_for_jobs
    rm -r "$(node_dir n1)/run"
    run -255 on_node n1 apptainer exec "$IMAGES/debian" seven
    run -1 on_node n1 mpiacct doctor -nP -o Result,Detail
    assert_contains "$output" "fault|$APPTAINER_SITE_CONF binds $RUN_DIR, which is missing"
}
