#!/usr/bin/env bats
# Which nodes mpiacct-watch takes on a cluster larger than the rig's, with stand-ins for Slurm's
# commands; and the alert rules on made-up series.

load lib/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin
    printf '#!/bin/sh\ncat nodes\n' >bin/sinfo
    printf '#!/bin/sh\necho "$*" | sed -n "s/.*--nodelist=\\([^ ]*\\).*/\\1/p"\n' >bin/srun
    cat >bin/scontrol <<END
#!/bin/sh
if [ "\$2" = topology ]; then cat topology; else echo "\$3" | tr , '\n'; fi
END
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
    # Six leaves of four nodes.
    for leaf in a b c d e f; do
        printf '%s idle main*\n' "$leaf"{1..4} >>nodes
        echo "SwitchName=$leaf Level=0 LinkSpeed=1 Nodes=${leaf}1,${leaf}2,${leaf}3,${leaf}4" >>topology
    done
    echo "SwitchName=top Level=1 LinkSpeed=1 Nodes=a1,b1 Switches=a,b" >>topology
}

turn() {
    "$TREE/lib/mpiacct/mpiacct-watch" --state=turns "$@"
}

@test "the leaves take turns in the same overlapping groups, and their nodes too" {
    assert_equal "$(turn; turn; turn; turn)" "a1,a2,b1,b2,c1,c2
c3,c4,d1,d2,e1,e2
e3,e4,f1,f2,a3,a4
a1,a2,b3,b4,c1,c2"
    assert_equal "$(turn --switch=f)" f3,f4,a3,a4,b1,b2
}

@test "only plainly idle nodes are taken, and a busy leaf comes first once it is free" {
    cp nodes all-idle
    sed -i 's/^\(a.\) idle/\1 alloc/; s/b1 idle/b1 idle~/; s/b2 idle/b2 plnd/; s/c1 idle main./c1 idle gpu/' nodes
    assert_equal "$(turn)" b3,b4,c2,c3,d1,d2
    assert_equal "$(turn)" d3,d4,e1,e2,f1,f2
    run -1 turn --switch=a
    cp all-idle nodes
    assert_equal "$(turn)" a1,a2,b1,b2,c1,c4

    sed -i '2,$s/idle/mix/' nodes
    run -0 turn
    assert_contains "$output" "fewer than two nodes are idle"
}

@test "without a topology, all nodes take turns" {
    rm topology
    assert_equal "$({ turn; turn; turn; } | tr , '\n')" "$(cut -d' ' -f1 nodes)"
}

@test "mistakes are refused, and a dry run takes no turn" {
    run -2 turn --time=60
    run -2 turn --qos=low
    assert_contains "$output" "those of srun go after --"
    assert_contains "$(turn --dry-run -- --qos=low)" "--nodelist=a1,a2,b1,b2,c1,c2 --qos=low "
    [[ ! -e turns ]]
}

@test "each alert fires on its cause and clears" {
    promtool test rules "$ROOT"/tests/data/alerts/*.yml
}
