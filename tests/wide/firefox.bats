#!/usr/bin/env bats
# The pages in Debian's Firefox, driven by conda-forge's geckodriver.

load ../e2e/lib/common
load ../e2e/lib/output
load ../e2e/lib/browser
load ../e2e/lib/page

setup_file() {
    local prefix
    command -v firefox-esr >/dev/null || skip 'firefox-esr is not installed'
    ((EUID == 0)) || skip "Firefox's own network namespace needs root"
    prefix=$("$ROOT/tests/rig/conda.sh" geckodriver 2>"$BATS_FILE_TMPDIR/why") || skip "$(tail -1 "$BATS_FILE_TMPDIR/why")"
    make_pages "$BATS_FILE_TMPDIR"
    firefox_start "$BATS_FILE_TMPDIR" "$prefix/bin/geckodriver"
}

teardown_file() {
    browser_stop
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "in Firefox, a PDF has all that is on screen, in light colours" {
    pages_print_whole_and_light "$BATS_FILE_TMPDIR"
}

@test "in Firefox, every chart fits 390 pixels, and answers the keys and a finger" {
    pages_fit_a_phone "$BATS_FILE_TMPDIR"
}
