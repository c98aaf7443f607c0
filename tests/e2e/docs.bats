#!/usr/bin/env bats
# The commands in the manual's sh blocks and in --help, typed on a cluster as their reader would.

load lib/common
load lib/cluster
load lib/manual

# Open MPI leaks inside mpiacct-nettest.
export ASAN_OPTIONS=detect_leaks=0

setup_file() {
    SLURM_SETTINGS=$'FirstJobId=4711\nMpiDefault=pmix' CLUSTER_SWITCHES=2 cluster_start 2
    [[ -z ${CLUSTER:-} ]] || make_examples
}

setup() {
    cluster_enter
    export XDG_DATA_HOME=$PWD PGHOST=$PWD OMPI_MCA_osc=^ucx
}

teardown_file() {
    cluster_stop
}

@test "the commands in the README and the manual work" {
    commands_of "$ROOT"/{README.md,CONTRIBUTING.md,docs/*.md} >commands
    (($(wc -l <commands) > 40))
    try_commands <commands
}

@test "the examples of every --help work" {
    for name in "" $(command_names); do
        # shellcheck disable=SC2086
        mpiacct $name --help | sed -n '/^Examples:/,/^$/s/^  \([^ ]\)/\1/p' | grep .
    done >commands
    (($(wc -l <commands) > 50))
    mpiacct-nettest --help | sed -n '/^Examples:/,$s/^  //p' | grep . >>commands
    try_commands <commands
}

@test "the admin's guide ends with a configuration that is sound" {
    sed -n '/^```ini$/,/^```$/{/^```/!p}' "$ROOT/docs/rollout.md" |
        sed 's/accounting-host/ctl/; s/hpcadmin/mpiadmin/; s/batch,gpu\*/debug/' >guide.conf
    grep -qx Default=on guide.conf
    run login mpiacct doctor --conf guide.conf -nP -o Check,Result
    assert_equal "$(grep '^config|' <<<"$output")" "config|ok"
}

@test "a command that does not work is noticed" {
    run -1 try_commands <<<"mpiacct comms -j 4711 -o Bites"
    run -1 try_commands <<<"mpiacct comms -j 4711 --live --bites"
    run -1 try_commands <<<"make bites"
    run -1 try_commands <<<"sudo bites"
}

@test "every link leads to a page and heading, and the README lists every page" {
    cd "$ROOT"
    for page in README.md CONTRIBUTING.md docs/*.md; do
        [[ $page != docs/* ]] || grep -qF "($page)" README.md
        while IFS='#' read -r file heading; do
            target=$(dirname "$page")/${file:-$(basename "$page")}
            [[ -e $target ]] || { echo "$page: no $file" && false; }
            [[ -z $heading ]] || headings_of "$target" | grep -qxF "$heading" ||
                { echo "$page: no $file#$heading" && false; }
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
    done
}

@test "the five man pages render without a warning" {
    for page in 1/mpiacct.1 1/mpiacct-nettest.1 5/mpiacct.conf.5 8/mpiacctd.8 8/spank_mpiacct.8; do
        run -0 --separate-stderr env MANWIDTH=80 man --warnings -l "$TREE/share/man/man$page"
        assert_contains "$output" "SEE ALSO"
        # shellcheck disable=SC2154
        assert_equal "$stderr" ""
    done
}
