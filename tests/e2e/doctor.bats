# Each fault that doctor knows, caused on a one-node cluster.
# shellcheck disable=SC2030,SC2031

load lib/common
load lib/cluster

setup_file() {
    cluster_start 1
    cp "$CLUSTER/plugstack.conf" "$CLUSTER/plugstack.good"
}

setup() {
    cluster_enter
    OWN=$CLUSTER/work/$BATS_TEST_NUMBER
    install -d -m 755 "$OWN" "$OWN/bin"
    cp "$CLUSTER/plugstack.good" "$CLUSTER/plugstack.conf"
    set_up
}

teardown_file() { cluster_stop; }

set_up() {
    local run="RunDir=$OWN/run" database="Database=$OWN/db"
    [[ $* != *RunDir=* ]] || run=
    [[ $* != *Database=* ]] || database=
    configure "$run" "$database" "SpoolDir=$OWN/spool" "$@"
}

# finds RESULT CHECK TEXT [WRAPPER...]: doctor says that, with a fix, and nothing else is amiss.
finds() {
    run --separate-stderr login "${@:4}" mpiacct doctor --json
    assert_equal "$(jq -r '.[] | select(.Fix) | "\(.Result) \(.Check)"' <<<"$output")" "$1 $2"
    assert_contains "$(jq -r '.[] | select(.Fix) | .Detail + " " + .Fix' <<<"$output")" "$3"
    assert_equal "$status" "$([[ $1 == fault ]] && echo 1 || echo 0)"
}

# stand_in NAME SCRIPT: a command in $OWN/bin.
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$OWN/bin/$1"
    chmod 755 "$OWN/bin/$1"
}

# Gives $OWN/prefix, a copy of the installation to damage.
copy_installation() {
    cp -R "$INSTALLED" "$OWN/prefix"
    COPY=(env "PATH=$OWN/prefix/bin:$PATH" "MPIACCT_CONF=$SITE_CONF")
}

@test "a sound installation has no fault, and doctor leaves it as it is" {
    run -0 login mpiacct doctor -nP -o Check,Result
    assert_equal "$(xargs <<<"$output")" "config|ok plugstack|ok plugin|ok probe|ok openmpi|ok \
mpich|ok ucx|ok RunDir|ok SpoolDir|ok database|ok"
    assert_equal "$(ls "$OWN")" bin
}

@test "a mistake in the configuration is given with its line" {
    printf '# Ours.\nDefault=on\nDatabse=/x\n' >"$SITE_CONF"
    finds fault config "$SITE_CONF:3"
    run -1 login mpiacct doctor
    assert_contains "$output" "fix:"
}

@test "the plugstack line: missing, twice, wrong path, required, other configuration" {
    local stack=$CLUSTER/plugstack.conf good
    good=$(<"$stack")
    echo "# $good" >"$stack"
    finds fault plugstack "optional $INSTALLED/lib/mpiacct/spank_mpiacct.so"
    echo "$good" >"$OWN/more.conf"
    printf '%s\ninclude %s\n' "$good" "$OWN/*.conf" >"$stack"
    finds fault plugstack "$stack:1 and $OWN/more.conf:1"
    for _ in {1..20}; do echo "include $OWN/more.conf"; done >"$OWN/more.conf"
    finds fault plugstack "includes files more than 8 deep"
    echo "optional /nowhere/spank_mpiacct.so" >"$stack"
    finds fault plugstack /nowhere/spank_mpiacct.so
    echo "${good/optional/required}" >"$stack"
    finds warning plugstack required
    echo "${good% conf=*} conf=$OWN/other" >"$stack"
    finds fault plugstack "$OWN/other, which cannot be read"
    touch "$OWN/other"
    finds warning plugstack "but mpiacct reads $SITE_CONF"
}

@test "a plugin that was built for another Slurm" {
    cc -shared -fPIC -o "$OWN/spank_mpiacct.so" -x c - <<<'const char plugin_name[] = "mpiacct",
        plugin_type[] = "spank"; const unsigned plugin_version = 0x140b00;'
    echo "optional $OWN/spank_mpiacct.so conf=$SITE_CONF" >"$CLUSTER/plugstack.conf"
    finds fault plugin "against Slurm $(login srun --version | grep -o '[0-9.]*$')"
}

@test "a Slurm that does not answer, hides /tmp, or has several nodes and no server" {
    stand_in scontrol 'echo "Unable to contact slurm controller"; exit 1'
    finds warning slurm "Unable to contact" env "PATH=$OWN/bin:$PATH"
    stand_in scontrol "$(command -v scontrol) show config | sed '/^JobCont/s|=.*|= job_container/tmpfs|'"
    finds fault RunDir "job_container/tmpfs hides" env "PATH=$OWN/bin:$PATH"
    rm "$OWN/bin/scontrol"
    stand_in sinfo 'echo 2'
    finds warning server "no Server" env "PATH=$OWN/bin:$PATH"
}

# slurm_says SED-SCRIPT: scontrol shows the cluster's settings, so edited.
slurm_says() {
    stand_in scontrol "$(command -v scontrol) show config | sed '$1'"
    SLURM=(env "PATH=$OWN/bin:$PATH")
}

@test "NamespaceType hides the directories that its own file lists" {
    cp "$CLUSTER"/{slurm,plugstack}.conf "$OWN"
    slurm_says '/^JobContainerType\|^NamespaceType/c NamespaceType = namespace/linux'
    SLURM+=("SLURM_CONF=$OWN/slurm.conf")
    finds fault RunDir "namespace/linux hides $OWN/run" "${SLURM[@]}"
    printf 'defaults:\n  base_path: /tmp\n  dirs: "/var/tmp,/dev/shm" # not /tmp\n' >"$OWN/namespace.yaml"
    login "${SLURM[@]}" mpiacct doctor
    set_up RunDir=/var/tmp/mpiacct
    finds fault RunDir "hides /var/tmp/mpiacct" "${SLURM[@]}"
    printf 'defaults:\n  dir_confs:\n    - path: /var/tmp/\n' >"$OWN/namespace.yaml"
    finds fault RunDir "hides /var/tmp/mpiacct" "${SLURM[@]}"
    slurm_says '/^JobContainerType\|^NamespaceType/c NamespaceType = namespace/tmpfs'
    echo "BasePath=/scratch dirs=/tmp,/var/tmp Shared=true" >"$OWN/job_container.conf"
    finds fault RunDir "namespace/tmpfs hides" "${SLURM[@]}" "SLURM_CONF=$OWN/slurm.conf"
}

@test "a CollectTimeout that Slurm would not wait for" {
    slurm_says '/^UnkillableStepTimeout/s/=.*/= 60 sec/'
    finds warning timeout "lower CollectTimeout to 30, or raise UnkillableStepTimeout to 120" "${SLURM[@]}"
    slurm_says '/EpilogTimeout/c EpilogTimeout = 20'
    finds warning timeout "lower CollectTimeout to 10, or raise EpilogTimeout to 120" "${SLURM[@]}"
}

@test "a configless login node, which has no file of Slurm's, is judged by its srun" {
    [[ ! -e /etc/slurm/slurm.conf && ! -e /run/slurm/conf ]] || skip "this machine has a Slurm of its own"
    local own="SLURM_CONF=$CLUSTER/slurm.conf"
    stand_in srun "$own $(command -v srun) \"\$@\""
    stand_in sinfo 'echo 1'
    stand_in scontrol "$own $(command -v scontrol) show config |
        sed '/^SLURM_CONF\|^PlugStackConfig/d; 1a SLURM_CONF = /controller/slurm.conf\\nPlugStackConfig = (null)'"
    run -0 login env -u SLURM_CONF "PATH=$OWN/bin:$PATH" mpiacct doctor -nP -o Check,Result
    assert_contains "$output" $'plugstack|skipped\nplugin|ok'
    : >"$CLUSTER/plugstack.conf"
    finds fault plugin "on slurmctld's host" env -u SLURM_CONF "PATH=$OWN/bin:$PATH"
}

@test "an exclusion that excludes nothing is a warning, and the file still loads" {
    set_up 'ExcludePartitions=gpu;debug'
    finds warning config '"gpu;debug" is taken as one name; put commas between names'
    run -0 --separate-stderr login mpiacct -n
    # shellcheck disable=SC2154
    assert_contains "$stderr" "warning: $SITE_CONF:"
    set_up 'ExcludePartitions=Debug,deb*' ExcludeUsers=root,0
    finds warning config 'ExcludePartitions: no partition matches "Debug" '
    set_up 'ExcludeUsers=root no-such-user guest*'
    finds warning config 'ExcludeUsers: no user matches "no-such-user" '
}

@test "enroot's mounts: lacking, as shipped, and fatal" {
    local enroot=(env "PATH=$OWN/bin:$PATH") mounts=$OWN/mounts.d/50-mpiacct.fstab
    stand_in enroot "config::export ENROOT_SYSCONF_PATH     \"$OWN\""
    finds warning enroot "$OWN/run $OWN/run none" "${enroot[@]}"
    mkdir "$OWN/mounts.d"
    sed "s|[^ ]*/lib/mpiacct|$INSTALLED/lib/mpiacct|g; s|/run/mpiacct|$OWN/run|g" \
        "$INSTALLED/share/mpiacct/enroot.fstab" >"$mounts"
    assert_contains "$(login "${enroot[@]}" mpiacct doctor -nP -o Check,Result)" "enroot|ok"
    sed -i 's/,nofail//' "$mounts"
    finds fault enroot "$OWN/run, which is missing, so no container starts" "${enroot[@]}"
}

@test "a missing back end or collector, and a probe that users cannot load" {
    copy_installation
    local lib=$OWN/prefix/lib/mpiacct
    mv "$lib/libmpiacct-mpich.so" "$OWN"
    finds fault mpich "has no back end" "${COPY[@]}"
    mv "$OWN/libmpiacct-mpich.so" "$lib"
    chmod 750 "$lib"
    finds fault probe "chmod o+rX $lib" "${COPY[@]}"
    rm "$lib/mpiacct-collect"
    finds fault probe "mpiacct-collect is missing" "${COPY[@]}"
}

@test "an MPI or a UCX of an unknown version" {
    stand_in ompi_info 'echo "Open MPI v3.1.6"'
    finds warning openmpi "Open MPI 3.1.6 run, but are not counted" env "PATH=$OWN/bin:$PATH"
    cc -shared -fPIC -o "$OWN/libucp.so.0" -x c - <<<'
        void ucp_get_version(unsigned *a, unsigned *b, unsigned *c) { *a = 1, *b = 99, *c = 0; }'
    finds warning ucx "UCX 1.99.0 is untested" env "LD_LIBRARY_PATH=$OWN"
}

@test "directories that are files, closed to users or open to all" {
    touch "$OWN/run"
    finds fault RunDir "$OWN/run is not a directory"
    rm "$OWN/run"
    mkdir -m 700 "$OWN/run"
    finds fault RunDir "chmod o+x $OWN/run"
    chmod 777 "$OWN/run"
    finds fault RunDir "chmod 755 $OWN/run"
    chmod 755 "$OWN/run"
    mkdir -m 1777 "$OWN/spool"
    finds fault SpoolDir "chmod 700 $OWN/spool"
}

@test "a file system that is full, read-only or shared" {
    need_root "mounting"
    mkdir "$OWN/run" "$OWN/fuse"
    # shellcheck disable=SC2016
    local mounted=(unshare --mount sh -c 'mount -t tmpfs -o "$0" tmpfs "$1" && shift && exec "$@"')
    finds fault RunDir "only 1 MiB free" "${mounted[@]}" size=1m,mode=755 "$OWN/run"
    finds fault RunDir "read-only" "${mounted[@]}" ro,mode=755 "$OWN/run"
    cc -shared -fPIC -o "$OWN/nfs.so" -x c - <<<'int statfs(char *p, long *s) { *s = 0x6969; return 0; }'
    finds fault database "is on NFS" env "LD_PRELOAD=$OWN/nfs.so" ASAN_OPTIONS=verify_asan_link_order=0
}

@test "an outbox that waits, is overdue, or has lost bundles" {
    mkdir -m 700 "$OWN/spool"
    touch "$OWN/spool/$(date +%s%N)-1-1-0.bundle"
    finds warning outbox "1 bundle(s)"
    touch "$OWN/spool/$(date -d '-1 hour' +%s%N)-1-1-0.bundle"
    finds fault outbox "2 bundle(s) of 8 KiB wait, the oldest for 01:0"
    rm "$OWN/spool"/*
    echo 3 >"$OWN/spool/lost"
    finds fault outbox "lost 3 bundle(s)"
}

@test "MUNGE or the server is down, until it is started" {
    local server=Server=127.$((BASHPID >> 8 & 255)).$((BASHPID & 255)).77:16840
    set_up "$server" "MungeSocket=$OWN/no-socket"
    finds fault munge "start munged"
    set_up "$server"
    finds fault server "start mpiacctd"
    "$RIG" exec "$CLUSTER" mpiacctd -D >"$OWN/log" 2>&1 3>&- &
    local daemon=$! healthy=0
    eventually 60 login mpiacct doctor || healthy=$?
    kill "$daemon" && wait "$daemon"
    assert_equal "$healthy" 0
}

@test "a database that is newer or foreign" {
    "$TOOLS/synthesize" "$OWN/db" >/dev/null
    run -0 login mpiacct doctor -nP -o Detail
    assert_contains "$output" "$OWN/db has format 2"
    sqlite3 "$OWN/db" 'PRAGMA user_version = 99'
    finds fault database "has format 99, newer"
    rm "$OWN"/db*
    sqlite3 "$OWN/db" 'CREATE TABLE recipes (name)'
    finds fault database "not an mpiacct database"
}

@test "a service user or an admin group that does not exist" {
    set_up ServiceUser=no-such-user
    finds fault rights "there is no user no-such-user"
    set_up AdminGroup=no-such-group
    finds warning rights "there is no group no-such-group"
}
