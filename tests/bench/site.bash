# What the site_* benchmarks share. In them, synthetic bundles go through the nodes' courier, MUNGE
# and mpiacctd, and reports come back through it.
# shellcheck source=lib.bash
source "$(dirname "${BASH_SOURCE[0]}")/lib.bash"
# shellcheck source=../e2e/lib/daemon.bash
source "$ROOT/tests/e2e/lib/daemon.bash"

YEAR_START=1735689600 # 2025
READERS=()

clean_up() {
    stop_readers
    daemon_stop
    site_stop
}

# Without its daemon.
fresh_site() {
    clean_up
    site_start
    site_configure "ServiceUser=$(id -un)" PrivateData=no
    # Other users may have no way to the build.
    cp "$TREE/bin/mpiacct" "$SITE"
}

# Sets OLD to the build folder of the first release, and adds its tools with the flags of release.sh.
need_first_release() {
    OLD=$("$ROOT/tests/rig/release.sh" 1b15083) || skip "the first release cannot be built from this history"
    OLD=${OLD%/tree}
    env -u BUILD -u SANITIZE -u MAKEFLAGS -u MAKELEVEL CFLAGS=-Og \
        make -C "${OLD%/build}" build/tests/tools/{nodes,synthesize} >/dev/null
}

# as_uid UID ARG...: mpiacct
as_uid() {
    HOME=/nonexistent XDG_DATA_HOME='' setpriv --reuid="$1" --regid="$1" --clear-groups "$SITE/mpiacct" "${@:2}"
}

# start_reader UID REPORT...: runs them in turn, again and again. Each adds a line to $work/reads.
start_reader() {
    local report
    rm -f "$work/stop"
    while [[ ! -e $work/stop ]]; do
        for report in "${@:2}"; do
            # shellcheck disable=SC2086
            if as_uid "$1" $report >/dev/null 2>"$work/said.$1"; then
                echo answered
            else
                echo "failed: $(tail -1 "$work/said.$1")"
            fi >>"$work/reads"
            [[ ! -e $work/stop ]] || break
        done
    done &
    READERS+=($!)
}

stop_readers() {
    touch "$work/stop"
    ((${#READERS[@]} == 0)) || wait "${READERS[@]}"
    READERS=()
}

# start_heavy_readers NODES: four users ask for the most that they can of a job that is all to all.
start_heavy_readers() {
    ((EUID == 0)) || skip "acting as several users needs root"
    "$TOOLS/nodes" burst job=9000000 "nodes=$1" dense=1 uneven=1 retry_ms=1000 >/dev/null 2>>nodes.log
    start_reader 30001 "peers -a -j 9000000"
    start_reader 30002 "placement -a -j 9000000"
    start_reader 30003 "html -a -j 9000000 --output=/dev/null"
    start_reader 30004 "peers -a -j 9000000 --csv"
}

count_reads() {
    stop_readers
    echo "  the other users' reports:"
    sort "$work/reads" | uniq -c
}

# report TARGET_MS ARG...: as the user AS, if that is set.
report() {
    local took command=(mpiacct)
    [[ -z ${AS:-} ]] || command=(as_uid "$AS")
    repeat "${TURNS:-5}" milliseconds "${command[@]}" "${@:2}" | sort -g >"$work/times"
    [[ -s $work/out ]]
    took=$(median 1 <"$work/times")
    echo "  mpiacct ${*:2}: $took ms, at worst $(tail -1 "$work/times"); $(target "$took" "$1" ' ms')"
}

peak_memory() {
    local mebibytes
    mebibytes=$(awk '/^VmHWM/ { print int($2 / 1024) }' "/proc/$DAEMON/status")
    echo "  the daemon's peak: $mebibytes MiB; $(target "$mebibytes" 512 ' MiB')"
}

# database_bytes [FILE]
# shellcheck disable=SC2120
database_bytes() {
    sqlite3 -cmd '.timeout 30000' "${1:-$SITE_DB}" 'SELECT (page_count - freelist_count) * page_size
                        FROM pragma_page_count, pragma_freelist_count, pragma_page_size'
}

count_steps() {
    sqlite3 -cmd '.timeout 30000' "$SITE_DB" 'SELECT count(*) FROM step'
}

# send_year TOOLS FIRST_JOB JOBS [YEAR_JOBS]: jobs of two steps. Prints the seconds that this took.
send_year() {
    "$1/nodes" year "start=$YEAR_START" "job=$2" "jobs=$3" "year_jobs=${4:-1000000}" \
        "senders=${SENDERS:-16}" retry_ms=1000 2>>"$work/nodes.log"
}

# quick_year TOOLS STEPS: loads 250 jobs with that release's tools, and copies their rows until
# there are so many steps. The rollups stay those of the first 250. No daemon may be running.
quick_year() {
    grep -v '^Server=' "$MPIACCT_CONF" >direct.conf
    MPIACCT_CONF=$PWD/direct.conf SENDERS=1 send_year "$1" 1 250 250 >/dev/null
    {
        echo "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;"
        echo "CREATE TEMP TABLE copy AS SELECT value AS number FROM generate_series(1, $(($2 / 500 - 1)));"
        sqlite3 "$SITE_DB" <"$ROOT/tests/bench/copy_jobs.sql"
        echo "PRAGMA journal_mode = WAL;"
    } >copy.sql
    sqlite3 -bail "$SITE_DB" <copy.sql >/dev/null
    assert_equal "$(count_steps)" "$2"
}
