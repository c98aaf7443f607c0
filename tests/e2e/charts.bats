#!/usr/bin/env bats
# The heat map and the sparklines, on a terminal and off it. Figures follow from synthetic.h.

load lib/common
load lib/output

setup_file() {
    export DB=$BATS_FILE_TMPDIR/jobs.db
    "$TOOLS/synthesize" "$DB" job=1 nodes=2 ranks_per_node=2
    "$TOOLS/synthesize" "$DB" job=2 nodes=50 ranks_per_node=20
}

setup() {
    export LC_ALL=C.UTF-8 TERM=xterm
    unset NO_COLOR MPIACCT_FORMAT
}

# Drops what was erased again, which is the line that shows progress.
as_left() {
    sed 's/.*\r\x1b\[K//; s/\r//g'
}

# on_terminal COLUMNS LINES ARG...: what mpiacct leaves on a terminal of that size.
on_terminal() {
    script --quiet --return --command "stty cols $1 rows $2; mpiacct ${*:3} --db $DB" /dev/null </dev/null |
        as_left
}

without_color() {
    sed 's/\x1b\[[0-9;]*m//g'
}

@test "peers draws senders down and receivers across, in colours by bytes" {
    local DB=$BATS_TEST_TMPDIR/import.db
    printf 'E\t%d\t%d\t%d bytes\t1 msgs sent\n' 0 1 1024 1 2 1024 2 3 1024 3 0 1048576 >"$DB.prof"
    mpiacct import --db "$DB" "$DB.prof"
    run -0 on_terminal 80 16 peers
    assert_equal "$(without_color <<<"$output" | head -9)" "\
Point-to-point bytes, from rank (down) to rank (across)
   0 1 2 3
  ┌────────┐
0 │  ▀▀    │
1 │    ▀▀  │
2 │      ▀▀│
3 │▀▀      │
  └────────┘
  1 KiB ▀▀▀▀▀▀▀▀▀▀▀▀▀ 1 MiB, log scale"
    assert_contains "${lines[3]}" '48;5;53m'
    assert_contains "${lines[6]}" '48;5;226m'
}

@test "peers --by node draws nodes" {
    run -0 on_terminal 80 24 peers -j 1 --by node
    assert_contains "$output" 'n2 │'
    assert_contains "$output" ' 125 MiB'
}

@test "a large matrix is summed in blocks that fit the terminal" {
    local columns lines picture
    for size in '80 24' '50 60' '200 60'; do
        read -r columns lines <<<"$size"
        picture=$(on_terminal "$columns" "$lines" peers -j 2 | without_color | grep '│')
        assert_fits "$picture" "$columns" $((lines - 8))
    done
    # 30 pixels to a side take 34 ranks each, which have 2 * (33 + 26) links among them.
    run -0 on_terminal 80 24 peers -j 2
    assert_contains "$output" "7.2 GiB, log scale; a cell is 34 × 34 ranks"
}

@test "timeline draws sparklines that fit the terminal" {
    run -0 on_terminal 80 24 timeline -j 1
    assert_fits "$output" 80
    # 4 ranks send 2 * 1000 * 64 KiB in 600 s.
    [[ $output =~ Point-to-point\ .(█){30,}.*\ 853\.3\ KiB/s ]]
}

@test "charts are plain when piped, under NO_COLOR, without UTF-8 or with an output option" {
    local command piped
    for command in peers timeline; do
        piped=$(mpiacct "$command" -j 1 --db "$DB")
        assert_ascii "$piped"
        assert_equal "$(NO_COLOR=1 on_terminal 80 24 "$command" -j 1)" "$piped"
        assert_equal "$(LC_ALL=C on_terminal 80 24 "$command" -j 1)" "$piped"
        assert_equal "$(TERM=dumb on_terminal 80 24 "$command" -j 1)" "$piped"
        assert_same "$(on_terminal 80 24 "$command" -j 1 -P)" "$(mpiacct "$command" -j 1 -P --db "$DB")"
    done
}

@test "the timeline adds up to the job's bytes at any resolution" {
    local points
    for points in 2 3 17 256; do
        run -0 mpiacct timeline --db "$DB" -j 2 --points "$points" --json
        assert_equal "$(jq 'map(.P2PBytes) | add' <<<"$output")" $((1000 * 6 * 1000 * 65536))
        (($(jq length <<<"$output") <= points))
    done
    run -2 mpiacct timeline --db "$DB" -j 2 --points 1
    assert_contains "$output" 'from 2 to 256'
}

@test "a real job's timeline adds up, and its ranks are in MPI no longer than they run" {
    use_own_database
    monitor openmpi 4 known_answer
    run -0 mpiacct timeline --json
    assert_equal "$(jq -c '[(map(.P2PBytes) | add), (map(.CollBytes) | add)]' <<<"$output")" '[4010000,401024]'
    jq -e 'map(.MPIPct // 0) | max | . > 20 and . < 105' <<<"$output"
}

@test "an import has no timeline, and says so" {
    printf 'E\t0\t1\t10 bytes\t1 msgs sent\nE\t1\t0\t10 bytes\t1 msgs sent\n' >"$BATS_TEST_TMPDIR/old.prof"
    use_own_database
    mpiacct import "$BATS_TEST_TMPDIR/old.prof"
    run -3 mpiacct timeline
    assert_contains "$output" 'has no timeline'
}

@test "the page is not poured onto a terminal" {
    run -0 on_terminal 80 24 html -j 1
    assert_equal "$output" 'mpiacct: the page is for a browser, not a terminal; add --output page.html'
}

@test "a report that has to wait says so on a terminal alone, and leaves no trace" {
    local shown=$BATS_TEST_TMPDIR/shown piped=$BATS_TEST_TMPDIR/piped locked=$BATS_TEST_TMPDIR/locked
    local holder readers=()
    cp "$DB" "$locked.db"
    exec {holder}> >(sqlite3 "$locked.db" >"$locked" 3>&-)
    echo "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; SELECT 'locked';" >&"$holder"
    eventually 30 grep -q locked "$locked"
    mpiacct comms -j 1 --db "$locked.db" >"$piped" 2>&1 {holder}>&- &
    readers+=($!)
    script --quiet --return --command "mpiacct comms -j 1 --db $locked.db" /dev/null \
        </dev/null >"$shown" {holder}>&- &
    readers+=($!)
    eventually 25 grep -q 'mpiacct: reading the data ([0-9]* s)' "$shown"
    exec {holder}>&-
    wait "${readers[@]}"
    grep -q '^halo ' "$piped"
    assert_equal "$(as_left <"$shown")" "$(<"$piped")"
}
