#!/usr/bin/env bats
# What every release has stored opens in this one, and what a later one stores is left alone.

load lib/common
load lib/frozen

FORMATS=$ROOT/tests/data/formats

setup() {
    use_own_database
    cd "$BATS_TEST_TMPDIR" || return
}

# for_each_release COMMAND...: runs it with $frozen set, beside a copy of that release's data.
for_each_release() {
    local frozen
    for frozen in "$FORMATS"/*/; do
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
        unpack "$(basename "$frozen")"
        "$@"
    done
}

# assert_reports DATABASE TRANSCRIPT
assert_reports() {
    replay "$1" <"$frozen/$2" >actual.txt
    diff "$frozen/$2" actual.txt
    assert_equal "$(mpiacct comms --db "$1" -j "${3:-1}" -nP -o Comm,Members,P2PBytes,CollBytes | sort)" \
        "$(sort <<END
MPI_COMM_WORLD|0-3|10000|1024
row|0-1|0|200000
row|2-3|0|200000
col|0,2|2000000|0
col|1,3|2000000|0
END
        )"
}

# overwrite FILE OFFSET BYTE
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "a released database gives its reports, also after more is written to it" {
    check() {
        assert_reports mpiacct.db database.txt
        mpiacct run --db mpiacct.db -- true
        assert_equal "$(mpiacct --db mpiacct.db -XnP -j last -o JobName)" true
        mpiacct admin check --db mpiacct.db
    }
    for_each_release check
}

@test "a released database, once migrated, has the schema of a new one" {
    check() {
        mpiacct run --db mpiacct.db -- true
        mpiacct run --db new.db -- true
        diff <(sqlite3 mpiacct.db .schema) <(sqlite3 new.db .schema)
    }
    for_each_release check
}

@test "released bundles give the reports of the database that was made from them" {
    check() {
        load_bundles new.db
        grep -B1000 -m1 '^$ SELECT' "$frozen/database.txt" | head -n -1 >expected.txt
        diff expected.txt <(replay new.db <expected.txt)
    }
    for_each_release check
}

@test "released bundles that come again change nothing in the released database" {
    check() {
        load_bundles mpiacct.db
        assert_reports mpiacct.db database.txt
    }
    for_each_release check
}

@test "released dumps give their reports" {
    check() {
        load_dumps new.db
        assert_reports new.db dumps.txt L1
    }
    for_each_release check
}

@test "a newer database is refused by readers and writers, and left as it is" {
    unpack 1
    sqlite3 mpiacct.db 'PRAGMA user_version = 999'
    cp mpiacct.db before.db

    run -1 mpiacct --db mpiacct.db
    assert_contains "$output" "mpiacct.db has format 999, newer than this mpiacct's"
    run -7 mpiacct run --db mpiacct.db -- sh -c 'exit 7'
    assert_contains "$output" "upgrade mpiacct"
    run -75 load_bundles mpiacct.db
    assert_contains "$output" "upgrade mpiacct"
    cmp mpiacct.db before.db
}

@test "another program's database is refused and left as it is" {
    sqlite3 other.db 'CREATE TABLE job (name); INSERT INTO job VALUES (1)'
    cp other.db before.db

    run -1 mpiacct --db other.db
    assert_contains "$output" "other.db is not an mpiacct database"
    run -0 mpiacct run --db other.db -- true
    assert_contains "$output" "not recorded"
    cmp other.db before.db
}

@test "a newer bundle waits in the outbox while the others load" {
    unpack 1
    bundles=(bundles/*.bundle)
    overwrite "${bundles[0]}" 7 '\x7f'
    cp "${bundles[0]}" before

    run -75 load_bundles new.db
    assert_contains "$output" "the bundle has format 127, newer than"
    assert_equal "$(echo bundles/*.bundle)" "${bundles[0]}"
    cmp "${bundles[0]}" before
}

@test "a newer dump is set aside as it is, and the other ranks load" {
    unpack 1
    rm -r dumps/churn dumps/nettest
    dumps=(dumps/answer/*.mpi)
    overwrite "${dumps[0]}" 8 '\x7f'

    run -0 load_dumps new.db
    assert_contains "$output" "it has format 127"
    shelf=$(sed -n 's/.*set aside in //p' <<<"$output")
    cmp "${dumps[0]}" "$shelf"/*
    rm -r "$shelf"
    assert_equal "$(mpiacct --db new.db -XnP -j L1 -o Coverage,Data)" "3/4|partial"
}
