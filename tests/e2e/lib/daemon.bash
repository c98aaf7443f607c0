# mpiacctd on loopback, with a munged of its own and without Slurm, for tests and benchmarks.
#
#   site_start                 makes $SITE, starts munged, and sets MPIACCT_CONF and SITE_DB
#   site_configure KEY=VALUE   the usual configuration with these additions
#   daemon_start [WRAPPER...]  returns once it listens on $SERVER, with metrics on $METRICS
#   daemon_stop [SIGNAL]       fails unless SIGTERM ends it with status 0
#   site_stop
# shellcheck disable=SC2119,SC2120

# An address of this process's own, since the whole of 127/8 is loopback.
site_start() {
    local host=127.$((BASHPID >> 16 & 63 | 64)).$((BASHPID >> 8 & 255)).$((BASHPID & 255))
    SITE=$(mktemp -d "${SITE_PARENT:-/tmp}/mpiacct.XXXXXX")
    export SITE SERVER=$host:16830 METRICS=$host:16831
    export MPIACCT_CONF=$SITE/mpiacct.conf SITE_DB=$SITE/db/mpiacct.db
    chmod 755 "$SITE"
    mungekey --create --keyfile="$SITE/munge.key"
    munged --foreground --force --socket="$SITE/munge.sock" --key-file="$SITE/munge.key" \
        --pid-file="$SITE/munge.pid" --seed-file="$SITE/munge.seed" --origin=127.0.0.1 \
        </dev/null >"$SITE/munge.log" 2>&1 3>&- &
    echo $! >"$SITE/munged.pid"
    eventually 30 munge --no-input --socket="$SITE/munge.sock"
    site_configure
}

site_configure() {
    printf '%s\n' "Database=$SITE_DB" "Server=$SERVER" "MetricsAddress=$METRICS" \
        "MungeSocket=$SITE/munge.sock" "RunDir=$SITE/run" "SpoolDir=$SITE/spool" "$@" >"$MPIACCT_CONF"
    chmod 644 "$MPIACCT_CONF"
}

daemon_start() {
    : >"$SITE/daemon.log"
    "$@" mpiacctd -D </dev/null >>"$SITE/daemon.log" 2>&1 3>&- &
    DAEMON=$!
    eventually 60 daemon_said 'listens on'
}

daemon_said() {
    grep -qF -- "$1" "$SITE/daemon.log" || { cat "$SITE/daemon.log" >&2 && false; }
}

daemon_stop() {
    local pid=${DAEMON:-}
    [[ -n $pid ]] || return 0
    DAEMON=
    kill "-${1:-TERM}" "$pid"
    wait "$pid" 2>/dev/null || [[ ${1:-} == KILL ]] || { cat "$SITE/daemon.log" >&2 && false; }
}

daemon_reload() {
    : >"$SITE/daemon.log"
    kill -HUP "$DAEMON"
    eventually 30 grep -qE 'reloaded|stay as they were' "$SITE/daemon.log"
}

site_stop() {
    [[ -n ${SITE:-} ]] || return 0
    kill "$(<"$SITE/munged.pid")"
    # It writes its seed as it ends.
    eventually 30 test ! -e "/proc/$(<"$SITE/munged.pid")/exe"
    rm -rf "$SITE"
}

# metric NAME: its value, where NAME includes any labels.
metric() {
    scrape | name=$1 awk '$1 == ENVIRON["name"] { print $2 }'
}

scrape() {
    curl --silent --fail --noproxy '*' --max-time 60 "http://$METRICS/metrics"
}
