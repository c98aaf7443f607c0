#!/usr/bin/env bats
# mpiacct site, admin and export --postgres, and the SQL views, on synthetic jobs.

load lib/common
load lib/output

# 2 nodes for 600 s. Each of 8 ranks sends 1,000 x 65,536 B to both sides; a quarter leaves its node.
JOB_BYTES=1048576000
export TZ=UTC

setup() {
    use_own_database
    DB=$XDG_DATA_HOME/mpiacct/mpiacct.db
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    [[ -n ${PGHOST_OWN:-} ]] || return 0
    as_postgres "$PG_BIN/pg_ctl" stop --pgdata "$PGHOST_OWN/data" --mode immediate >/dev/null
    rm -rf "$PGHOST_OWN"
}

# add_jobs DAY KEY=VALUE...
add_jobs() {
    "$TOOLS/synthesize" "$DB" "${@:2}" nodes=2 ranks_per_node=4 start="$(date -d "$1 12:00" +%s)"
}

add_a_quarter() {
    add_jobs 2024-01-31 job=100 jobs=3 uid=1 user=ann account=physics app=lmp
    add_jobs 2024-02-01 job=200 jobs=6 uid=2 user=ben account=physics app=pw.x partition=gpu
    add_jobs 2024-02-29 job=300 jobs=12 uid=1 user=ann account=chem app=pw.x
    add_jobs 2024-03-01 job=400 uid=3 user=cyd account='=a|b' app=lmp nodes=30
}

site() {
    mpiacct site -nP "$@" | xargs -d '\n'
}

as_postgres() {
    if ((EUID == 0)); then setpriv --reuid nobody --regid nogroup --clear-groups "$@"; else "$@"; fi
}

# A server that listens on a socket in its own directory, and on no port.
start_postgres() {
    run mpiacct export --postgres="host=$PWD"
    [[ $output != *"built without libpq"* ]] || skip "built without libpq"
    PG_BIN=$(pg_config --bindir)
    PGHOST_OWN=$(mktemp -d /tmp/mpiacct.XXXXXX)
    ((EUID != 0)) || chown nobody "$PGHOST_OWN"
    cd "$PGHOST_OWN" || return
    as_postgres "$PG_BIN/initdb" --pgdata data --username admin --auth trust --no-sync \
        --encoding UTF8 --locale C >/dev/null
    as_postgres "$PG_BIN/pg_ctl" start --pgdata data --log log --wait \
        --options "-k $PGHOST_OWN -c listen_addresses= -c fsync=off" >/dev/null 3>&-
    CONNECTION="host=$PGHOST_OWN user=admin dbname=postgres"
}

pg() {
    psql --no-psqlrc --quiet --no-align --tuples-only "$CONNECTION" --command "$1"
}

# assert_copies JOBS STEPS [OPTION...]
assert_copies() {
    run -0 mpiacct export --postgres="$CONNECTION" "${@:3}"
    assert_equal "$output" "mpiacct: copied $1 job(s) and $2 step(s) to PostgreSQL"
}

@test "site sums by each key" {
    add_a_quarter
    assert_equal "$(site -o Account,Jobs,NodeHours)" '=a\x7cb|1|5 chem|12|4 physics|9|3'
    assert_equal "$(site --by user -u 1,2 -o User,Jobs,P2PBytes,OffNodePct)" \
        "ann|15|$((15 * JOB_BYTES))|25 ben|6|$((6 * JOB_BYTES))|25"
    assert_equal "$(site --by app -A Physics -o App,Jobs)" "pw.x|6 lmp|3"
    assert_equal "$(site --by partition -o Partition,Jobs)" "batch|16 gpu|6"
    assert_equal "$(site --by month -o Month,Jobs)" "2024-01|3 2024-02|18 2024-03|1"
    assert_equal "$(site --by day -r gpu -o Day,Jobs)" "2024-02-01|6"
    assert_equal "$(site --by user --top 1 -o User -E 2024-03-01)" ann
    # Per rank 8 B to Allreduce and 8 x 1,024 B to Alltoall, 1,000 times; and one Bcast of 4,096 B.
    assert_equal "$(site -A chem -o CollBytes)" $((12 * (8 * 8200 * 1000 + 4096)))
    # 20 + 5 + 8 s of 600, each within a tenth.
    mpiacct site --json | jq -e 'all(.MPIPct > 4.9 and .MPIPct < 6.1 and .MeasuredPct > 99.9)'
}

@test "a window counts each day once, wherever it cuts the months" {
    local days=(2023-12-31 2024-01-31 2024-02-01 2024-02-02 2024-02-29 2024-03-01 2024-03-02)
    local before=(0 0 3 9 9 21 22) from to
    add_a_quarter
    for ((from = 0; from < ${#days[@]}; from++)); do
        for ((to = from + 1; to < ${#days[@]}; to++)); do
            run -0 site --by cluster -o Jobs -S "${days[from]}" -E "${days[to]}"
            assert_equal "${days[from]} ${days[to]} ${output:-0}" \
                "${days[from]} ${days[to]} $((before[to] - before[from]))"
        done
    done
    run -0 site --by cluster -o Jobs -S 2024-02-29T18:00
    assert_contains "$output" "begin with all of 2024-02-29"
    run -2 mpiacct site -S 2024-02-01 -E 2024-01-01
}

@test "site names the libraries, the calls and the jobs with the most to gain" {
    add_a_quarter
    assert_equal "$(site --by library -o Library,Users,Runs,Ranks)" "Open MPI 4.1.4|3|22|288"
    assert_equal "$(site --by call --top 2 -u 2 -o Call,Calls)" "MPI_Waitall|48000 MPI_Alltoall|48000"
    assert_equal "$(site --by job --top 1 -o JobID,User,NodeHours)" "400|cyd|5"
    assert_equal "$(mpiacct site --by job -n -o JobID | wc -w) $(site --by job -o JobID | wc -w)" "20 22"
    assert_equal "$(site --by job -o Day -r gpu --top 1)" 2024-02-01
    run -2 mpiacct site --by call -A chem
}

@test "prune drops detail, then jobs, shrinks the file and leaves the sums" {
    local sums size
    add_a_quarter
    add_jobs today job=500
    sums=$(site -l) size=$(mpiacct admin status -nP -o Size)
    run -2 mpiacct admin prune
    assert_equal "$(mpiacct admin prune --job-days 30 --dry-run)" \
        "would drop the detail of 0 step(s), and 22 job(s)"
    assert_equal "$(mpiacct admin prune --detail-days 30)" \
        "dropped the detail of 22 step(s), and 0 job(s)"
    assert_contains "$(mpiacct comms -j 100 -nP -o Comm,P2PBytes)" "halo|$JOB_BYTES"
    for command in callsites timeline placement; do
        run -3 mpiacct "$command" -j 100
        [[ $output == *"was dropped"*"has no "*" left"* ]]
    done
    mpiacct admin prune --job-days 30
    assert_equal "$(mpiacct admin status -nP -o Jobs,Steps,DetailSteps,Free)" "1|1|1|0"
    (($(mpiacct admin status -nP -o Size) < size))
    assert_equal "$(site -l)" "$sums"
    assert_equal "$(mpiacct admin check)" ok
}

@test "a backup taken during ingest is whole and private, and replaces no file" {
    add_a_quarter
    add_jobs 2024-04-01 job=1000 jobs=500 3>&- &
    mpiacct admin backup copy.db
    wait $!
    assert_equal "$(stat -c %a copy.db*)" 600
    assert_equal "$(mpiacct admin check --db copy.db)" ok
    assert_same "$(site --db copy.db -l -E 2024-04-01)" "$(site -l -E 2024-04-01)"
    run -1 mpiacct admin backup copy.db
    assert_contains "$output" "copy.db exists"
}

@test "check finds a damaged bundle, a wrong total, a lost rollup and a broken page" {
    add_a_quarter
    sqlite3 "$DB" "UPDATE bundle_data SET data = substr(data, 1, 50) WHERE bundle = 1;
        UPDATE step SET p2p_bytes = 1 WHERE id = 2; DELETE FROM usage_share WHERE job = 3;
        DELETE FROM usage WHERE period = '2024-03'; DELETE FROM world WHERE id = 4"
    run -1 mpiacct admin check
    assert_contains "$output" "step 100.0 on n1: "
    assert_contains "$output" "step 101.0: its totals are not those of its nodes"
    assert_contains "$output" "job 102: it is not counted once"
    assert_contains "$output" "2024-03: the rollups of the month"
    assert_contains "$output" "1 rows of part refer to a missing world"
    dd if=/dev/zero of="$DB" bs=4096 count=1 conv=notrunc status=none \
        seek="$(sqlite3 "$DB" "SELECT rootpage - 1 FROM sqlite_master WHERE name = 'comm_op'")"
    run -1 mpiacct admin check
    [[ $output == *"Page "* || $output == *malformed* ]]
}

@test "the views work in plain sqlite3, with the columns that docs/sql.md gives" {
    local view
    add_a_quarter
    assert_equal "$(sqlite3 "$DB" "SELECT job_id, step_id, data, c.p2p_bytes, calls, from_bytes, to_bytes, count
        FROM v1_jobs JOIN v1_steps USING (job_key) JOIN v1_comms AS c USING (step_key)
        JOIN v1_ops USING (comm_key) JOIN v1_sizes USING (comm_key, op)
        WHERE raw_id = 100 AND op = 'MPI_Isend'")" \
        "100|100.0|complete|$JOB_BYTES|16000|65536|131071|16000"
    for view in $(sqlite3 "$DB" "SELECT name FROM sqlite_master WHERE name GLOB 'v1_*'"); do
        sqlite3 "$DB" "SELECT * FROM $view" >/dev/null
        assert_equal "$(sqlite3 "$DB" "SELECT name FROM pragma_table_info('$view')" | xargs)" \
            "$(awk -F '|' "/^#/ { on = /$view\$/ } on && /^\\| \`/ { print \$2 }" "$ROOT/docs/sql.md" |
                tr -d '`,' | xargs)"
    done
    # shellcheck disable=SC2016
    sed -n '/^```sql$/,/^```$/{/^```/!p}' "$ROOT/docs/sql.md" | sqlite3 -bail "$DB" >/dev/null
}

@test "PostgreSQL gets each change once, from several databases and from a restored backup" {
    local name=$'tab\there \\N é\n\'; --'
    add_a_quarter
    start_postgres
    assert_copies 22 22
    assert_copies 0 0
    assert_equal "$(pg "SELECT count(*), sum(p2p_bytes), sum(node_seconds), min(j.end_time AT TIME ZONE 'UTC')
        FROM mpiacct.jobs AS j JOIN mpiacct.steps USING (source, job_key) WHERE uid = 1")" \
        "15|$((15 * JOB_BYTES))|18000|2024-01-31 12:10:00"

    add_jobs 2024-01-31 job=100 step=1 uid=1 user=ann
    add_jobs 2024-04-01 job=500 name="$name"
    assert_copies 2 3
    assert_equal "$(pg "SELECT name FROM mpiacct.jobs WHERE raw_id = 500")" "$name"

    mpiacct admin backup "$BATS_TEST_TMPDIR/copy.db"
    assert_copies 23 24 --db "$BATS_TEST_TMPDIR/copy.db"
    DB=$BATS_TEST_TMPDIR/other.db add_jobs 2024-05-01 job=100 jobs=2100 nodes=1 ranks_per_node=1
    assert_copies 2100 2100 --db "$BATS_TEST_TMPDIR/other.db"
    assert_equal "$(pg "SELECT count(*), count(DISTINCT source) FROM mpiacct.steps")" "2124|2"

    pg "UPDATE mpiacct.format SET version = 2"
    run -1 mpiacct export --postgres="$CONNECTION"
    assert_contains "$output" "has format 2"
}
