#!/usr/bin/env bats
# Readers take an older database as it is. The first writer migrates it, all or nothing.

load lib/common
load lib/frozen

TRANSCRIPT=$ROOT/tests/data/formats/1/database.txt

setup() {
    use_own_database
    mkdir "$BATS_TEST_TMPDIR/old" && cd "$BATS_TEST_TMPDIR/old" && unpack 1 && cd ..
}

teardown() {
    chmod -R u+w "$BATS_TEST_TMPDIR"
}

format_of() {
    sqlite3 "$1" 'PRAGMA user_version'
}

# Root too must obey the files' modes.
unprivileged() {
    if ((EUID == 0)); then setpriv --bounding-set=-dac_override "$@"; else "$@"; fi
}

# every_reader DATABASE: each command that reads, with all of its fields.
every_reader() {
    local db=$1 command job
    for command in $(basename -s .c "$ROOT"/report/commands/*.c); do
        case $command in
        admin) set -- 'admin check' 'admin prune --job-days=36500 --dry-run' ;;
        diff | scaling) set -- "$command 1 1" ;;
        doctor | import | run) continue ;;
        export) set -- 'export -j 1 --prof' ;;
        html) set -- 'html -j 1 --output=page.html' ;;
        site) set -- 'site -S 2020-01-01 -E 2099-01-01 --json' ;;
        show | placement) set -- "$command -j 1" ;;
        *) set -- "$command -j 1 --json" "$command -j 2 --json" "$command -j 3 --json" ;;
        esac
        for job; do
            echo "\$ $job"
            # shellcheck disable=SC2086
            unprivileged mpiacct $job --db "$db" 2>&1 || echo "status $?"
        done
    done
}

@test "each reader gets from a read-only older database what it gets after the migration" {
    cp old/mpiacct.db migrated.db
    mpiacct admin prune --job-days=36500 --db migrated.db
    assert_equal "$(format_of migrated.db)" 2
    every_reader migrated.db >expected.txt
    assert_equal "$(grep -A1 -F 'admin check' expected.txt | tail -n 1)" ok
    # Status 3 says that the job has no data of that kind.
    run -1 grep -E '^status ([^3]|..)|migrated\.db|usage' expected.txt

    cp old/mpiacct.db before.db
    chmod a-w old old/mpiacct.db
    diff expected.txt <(every_reader old/mpiacct.db)
    assert_equal "$(unprivileged mpiacct admin status -nP -o Format,Jobs --db old/mpiacct.db)" "1|3"
    unprivileged mpiacct admin backup copy.db --db old/mpiacct.db
    diff "$TRANSCRIPT" <(replay copy.db <"$TRANSCRIPT")
    cmp before.db old/mpiacct.db
}

@test "a writer that may not migrate says so, and the program still runs" {
    format_of old/mpiacct.db
    chmod a-w old/mpiacct.db
    run -7 unprivileged mpiacct run --db old/mpiacct.db -- sh -c 'exit 7'
    assert_contains "$output" "cannot migrate it from format 1 to 2"
    assert_equal "$(format_of old/mpiacct.db)" 1
}

@test "a migration that is killed at any write leaves the database whole, and loses no bundle" {
    local write kills=0 expected released
    expected=$(sqlite3 old/mpiacct.db 'SELECT * FROM v1_steps')
    released=$(sqlite3 old/mpiacct.db "SELECT group_concat(name) FROM pragma_table_info('v1_steps')")
    for ((write = 1; ; write += 1 + write / 4)); do
        rm -rf try && cp -R old try
        printf '%s\n' "Database=$PWD/try/mpiacct.db" "SpoolDir=$PWD/try/bundles" "RunDir=$PWD/try/run" >try.conf
        run env ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e trace=pwrite64 \
            -e "inject=pwrite64:signal=KILL:when=$write" \
            "$TREE/lib/mpiacct/mpiacct-collect" --conf try.conf flush
        assert_equal "$status" 137
        assert_equal "$(mpiacct admin check --db try/mpiacct.db)" ok
        [[ $(format_of try/mpiacct.db) == 1 ]] || break
        diff -r old/bundles try/bundles
        rm -rf killed && mv try killed
        kills=$((kills + 1))
    done
    ((kills >= 3))
    assert_equal "$(sqlite3 try/mpiacct.db "SELECT $released FROM v1_steps")" "$expected"

    cd killed
    load_bundles mpiacct.db
    assert_equal "$(format_of mpiacct.db)" 2
    diff "$TRANSCRIPT" <(replay mpiacct.db <"$TRANSCRIPT")
}
