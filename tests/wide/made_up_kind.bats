#!/usr/bin/env bats
# A later release, made by adding a kind of data to a copy of these sources, and this one.

load ../e2e/lib/common
load ../e2e/lib/frozen

@test "a kind of data takes only new files, and a release without it loses nothing else" {
    use_own_database
    mkdir "$BATS_TEST_TMPDIR/later" && cd "$BATS_TEST_TMPDIR/later"
    cp -a "$ROOT"/{Makefile,mk,common,include,collector,store,sql,report,tests} .
    # With this build's objects, only the new files are compiled.
    mkdir build && cp -a "$BUILD"/{gen,lib,obj,stamps} build
    git apply "$ROOT/tests/data/made_up_kind.patch"
    echo 'CREATE TABLE weather (sky);' >sql/migrations/2/99_weather.sql
    env -u BUILD -u SANITIZE make -j2 build/tree/lib/mpiacct/mpiacct-collect build/tree/bin/mpiacct
    cp "$TREE"/lib/mpiacct/libmpiacct*.so build/tree/lib/mpiacct
    unpack 1
    printf cloudy >dumps/answer/today.weather
    # shellcheck disable=SC2016
    build/tree/bin/mpiacct run --db later.db -- sh -c 'cp dumps/answer/* "${MPIACCT_DUMP_DIR:?}"'
    assert_equal "$(sqlite3 later.db 'SELECT sky FROM weather')" cloudy

    rm bundles/*
    sqlite3 later.db "SELECT writefile('bundles/1000000000000000000-1-1-0.bundle', data) FROM bundle_data"
    load_bundles this.db
    assert_equal "$(sqlite3 this.db 'SELECT ranks, p2p_bytes, coll_bytes FROM v1_steps')" "4|4010000|401024"
    assert_equal "$(sqlite3 this.db 'SELECT tag FROM unread_section')" 30
    stored='SELECT hex(data) FROM bundle_data'
    assert_equal "$(sqlite3 this.db "$stored")" "$(sqlite3 later.db "$stored")"
}
