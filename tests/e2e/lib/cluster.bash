# A private Slurm for one bats file, with the built tree installed and the plugin configured.
#
#   load lib/common; load lib/cluster
#   setup_file()    { cluster_start 2; }
#   setup()         { cluster_enter; }
#   teardown_file() { cluster_stop; }
#   @test ...       { login srun --monitor --mpi=pmix -N2 -n4 "$(program known_answer.openmpi)"; }
#
# With root there are the users alice, bob, carol (of the group mpiadmin) and mpiacct, who exist
# only inside the cluster. Without root there is one node and the caller.
#
# Set before cluster_start, if wanted:
#   CLUSTER_DBD=1     slurmdbd too, so that sacct works
#   SLURM_SETTINGS    more lines for slurm.conf
# Exported by cluster_start:
#   CLUSTER           its directory; $CLUSTER/work is for everyone, and logs are in $CLUSTER/log
#   INSTALLED         the prefix of the installation, whose programs come first on PATH
#   COLLECTOR         its mpiacct-collect
#   SITE_CONF         its mpiacct.conf: see configure
#   SITE_DB           the database that it names
# A node's RunDir and SpoolDir are $(node_dir n1)/run and $(node_dir n1)/spool.
# shellcheck disable=SC2119,SC2120

RIG=$ROOT/tests/rig/cluster.sh

need_root() {
    ((EUID == 0)) || skip "${1:-more than one node or user} needs root"
}

# cluster_start [NODES]: without root, more than one node makes cluster_enter skip every test.
cluster_start() {
    local nodes=${1:-$((EUID == 0 ? 2 : 1))}
    ((EUID == 0 || nodes == 1)) || return 0
    # Not under bats' own directory: other users cannot enter that, and sockets need short paths.
    CLUSTER=$(mktemp -d /tmp/mpiacct.XXXXXX)
    export CLUSTER CLUSTER_NODES=$nodes INSTALLED=$CLUSTER/prefix
    export SITE_CONF=$INSTALLED/etc/mpiacct.conf SITE_DB=$CLUSTER/site/mpiacct.db
    export COLLECTOR=$INSTALLED/lib/mpiacct/mpiacct-collect
    chmod 755 "$CLUSTER"
    install -d -m 1777 "$CLUSTER/work"
    install -d -m 755 "$INSTALLED/etc" "$CLUSTER/programs"
    cp -R "$TREE/." "$INSTALLED"
    chmod -R go+rX "$INSTALLED"
    configure
    echo "optional $INSTALLED/lib/mpiacct/spank_mpiacct.so conf=$SITE_CONF" >"$CLUSTER/plugstack.conf"
    echo "${SLURM_SETTINGS:-# None.}" >"$CLUSTER/extra.conf"
    CLUSTER_USERS='alice bob carol:mpiadmin mpiacct' "$RIG" up "$CLUSTER" "$nodes" || {
        grep -qs 'allowed number of columns (=0)' "$CLUSTER/log/slurmdbd.out" || return
        skip "slurmdbd cannot start with this libmariadb3, which allows no column in a result"
    }
    cluster_enter
}

cluster_enter() {
    [[ -n ${CLUSTER:-} ]] || need_root
    export PATH=$INSTALLED/bin:$INSTALLED/sbin:$PATH
    unset MPIACCT_CONF MPIACCT_FORMAT XDG_DATA_HOME
    # The nodes share /tmp, where Open MPI's session directories would collide.
    export TMPDIR=$CLUSTER/local
    cd "$CLUSTER/work" || return
}

# Set KEEP_CLUSTER=1 to keep the directory and its logs.
cluster_stop() {
    [[ -n ${CLUSTER:-} ]] || return 0
    cd / && "$RIG" down "$CLUSTER"
    [[ -n ${KEEP_CLUSTER:-} ]] || rm -rf "$CLUSTER"
}

# configure [KEY=VALUE...]: the site's configuration becomes the usual one with these changes.
configure() {
    local line
    # The long timeout keeps a busy machine from turning a delivery into a retry.
    for line in "Database=$SITE_DB" "RunDir=$CLUSTER/local/run" "SpoolDir=$CLUSTER/local/spool" \
        "MungeSocket=$CLUSTER/munge/sock" CollectTimeout=60; do
        [[ " $*" == *" ${line%%=*}="* ]] || echo "$line"
    done >"$SITE_CONF.new"
    printf '%s\n' "$@" >>"$SITE_CONF.new"
    chmod 644 "$SITE_CONF.new"
    mv "$SITE_CONF.new" "$SITE_CONF"
}

# login COMMAND...: run it on the login node.
login() {
    timeout --kill-after=10 "${LOGIN_TIMEOUT:-180}" "$RIG" exec "$CLUSTER" "$@" 3>&-
}

# as_user NAME COMMAND...
as_user() {
    CLUSTER_USER=$1 login "${@:2}"
}

# on_node NAME COMMAND...
on_node() {
    CLUSTER_NODE=$1 login "${@:2}"
}

# node_dir NAME: where that node's $CLUSTER/local can be seen from outside.
node_dir() {
    if ((EUID == 0)); then echo "$CLUSTER/nodes/$1/local"; else echo "$CLUSTER/local"; fi
}

# program NAME: prints the path of a copy of tests/programs' NAME that every user can run.
program() {
    [[ -e $CLUSTER/programs/$1 ]] || install -m 755 "$PROGRAMS/$1" "$CLUSTER/programs/$1"
    echo "$CLUSTER/programs/$1"
}

queue_is_empty() {
    local jobs
    jobs=$(login squeue --noheader --all) && [[ -z $jobs ]]
}

# Returns once every job has ended and its epilogs have run.
wait_for_jobs() {
    eventually 120 queue_is_empty
}

# flush_nodes: does on each node what the timer would.
flush_nodes() {
    local i
    for ((i = 1; i <= CLUSTER_NODES; i++)); do
        on_node "n$i" "$COLLECTOR" flush || return
    done
}

# crash_node NAME: kills all that runs there, but for the process that holds the node's namespaces.
# Slurm is told at once what it would find out after SlurmdTimeout.
crash_node() {
    local holder pids
    read -r holder _ <"$CLUSTER/run/host-$1.id"
    mapfile -t pids < <(ip netns pids "$(grep -e "-$1\$" "$CLUSTER/run/namespaces")" | grep -vx "$holder")
    # All stop before any dies, so that none gets to clean up after another.
    kill -STOP "${pids[@]}" || true
    kill -KILL "${pids[@]}" || true
    login scontrol update node="$1" state=down reason=crashed
}

node_is_up() {
    [[ $(login sinfo --noheader --nodes="$1" --format=%t) =~ ^(idle|alloc|mix)$ ]]
}

# boot_node NAME: after crash_node. Its RunDir is as it was left, as on a disk.
boot_node() {
    on_node "$1" munged --force --socket="$CLUSTER/munge/sock" --key-file="$CLUSTER/munge.key" \
        --pid-file="$CLUSTER/munge/pid" --seed-file="$CLUSTER/munge/seed" \
        --log-file="$CLUSTER/munge/log" --origin=127.0.0.1
    on_node "$1" env -i "PATH=$PATH" "SLURM_CONF=$CLUSTER/slurm.conf" slurmd -c -N "$1"
    eventually 60 node_is_up "$1"
}

assert_nodes_up() {
    assert_equal "$(login sinfo --noheader --list-reasons)" ""
}

# files_on_nodes: lists what is left in every RunDir and SpoolDir.
files_on_nodes() {
    local i
    for ((i = 1; i <= CLUSTER_NODES; i++)); do
        find "$(node_dir "n$i")"/{run,spool} -mindepth 1 2>/dev/null || true
    done
}

# The hooks succeed whatever happens, so a crash or a sanitizer's report shows only in the logs.
assert_nodes_clean() {
    wait_for_jobs
    assert_nodes_up
    assert_equal "$(files_on_nodes)" ""
    assert_equal "$(grep -rE 'Sanitizer|runtime error|ended with signal (4|6|11)' "$CLUSTER/log")" ""
}

# allocate [OPTION...]: prints the id of a new job on every node, for "srun --jobid".
allocate() {
    login salloc --no-shell --nodes="$CLUSTER_NODES" "$@" 2>&1 |
        sed -n 's/.*Granted job allocation //p' | grep .
}

# release JOB: ends it, and returns after its epilogs.
release() {
    login scancel "$1"
    wait_for_job "$1"
}

job_has_left() {
    local state
    state=$(login squeue --noheader --jobs="$1") && [[ -z $state ]]
}

wait_for_job() {
    eventually 120 job_has_left "$1"
}

# use_server [KEY=VALUE...]: as configure, for a site with mpiacctd on its login node. Needs root.
use_server() {
    configure Server=ctl:16830 ServiceUser=mpiacct "$@"
}

# server_start: starts mpiacctd as the user mpiacct. cluster_stop ends it too.
server_start() {
    login install -d -m 700 -o mpiacct "$CLUSTER/site"
    : >"$CLUSTER/log/mpiacctd.out"
    CLUSTER_USER=mpiacct "$RIG" exec "$CLUSTER" mpiacctd -D </dev/null \
        >>"$CLUSTER/log/mpiacctd.out" 2>&1 3>&- &
    echo $! >"$CLUSTER/mpiacctd.pid"
    disown
    eventually 60 grep -q 'listens on' "$CLUSTER/log/mpiacctd.out"
}

# server_signal NAME
server_signal() {
    kill "-$1" "$(<"$CLUSTER/mpiacctd.pid")"
}
