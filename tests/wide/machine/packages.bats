#!/usr/bin/env bats
# The installed packages under a running systemd.

load ../../e2e/lib/common
load guest

teardown() { guest systemctl start mpiacctd; }

@test "doctor finds a configless site with a private /tmp sound, and its port 6820 works" {
    run -0 guest mpiacct doctor -nP -o Check,Result,Detail
    assert_contains "$output" "plugstack|ok|/etc/slurm/plugstack.conf.d/mpiacct.conf:1"
    assert_contains "$output" "server|ok|mpiacctd answers at n1:6820"
    assert_contains "$output" "RunDir|ok|/run/mpiacct"$'\n'
    [[ $output != *'|warning|'* ]]
    echo RunDir=/tmp/dumps >"$SHARE/hidden.conf"
    run -1 guest mpiacct doctor --conf hidden.conf -nP -o Detail
    assert_contains "$output" "/tmpfs hides /tmp/dumps from jobs"
}

@test "the timer delivers what waited while mpiacctd was stopped, and the daemon is confined" {
    guest systemctl stop mpiacctd
    as_alice srun --monitor --job-name=waited true
    wait_for_jobs
    [[ -n $(guest find /var/spool/mpiacct -name '*.bundle') ]]
    # shellcheck disable=SC2016
    guest sh -c 'systemctl start mpiacctd
        while [ -n "$(find /var/spool/mpiacct -name "*.bundle")" ]; do sleep 2; done'
    assert_equal "$(as_alice mpiacct -XnP -j last -o JobName,User,State)" "waited|alice|COMPLETED"

    # shellcheck disable=SC2016
    run -0 guest sh -c 'systemctl reload mpiacctd && pid=$(systemctl show --value -p MainPID mpiacctd) &&
        stat -c %U /proc/$pid/status /var/lib/mpiacct/mpiacct.db && grep NoNewPrivs /proc/$pid/status'
    assert_contains "$output" $'mpiacct\nNoNewPrivs:\t1'
    assert_equal "$(guest systemctl list-units --failed --no-legend 'mpiacct*')" ""
}

# satisfies PACKAGE RELEASE DEPENDS: whether a host with only that package of Slurm's meets them.
satisfies() {
    printf 'Package: %s\nStatus: install ok installed\nArchitecture: all\nVersion: %s\n' "$1" "$2" >"$BATS_TEST_TMPDIR/status"
    dpkg-checkbuilddeps --admindir="$BATS_TEST_TMPDIR" -I -d "$3" "$ROOT/packaging/debian/control"
}

@test "SchedMD's slurm-smd of the same release meets all that the packages ask of Slurm" {
    [[ -z ${MACHINE_TREE:-} ]] || skip "MACHINE_TREE is set, so no packages were built"
    local depends release
    depends=$(for file in "$SHARE"/install/*.deb; do dpkg-deb --field "$file" Depends; done |
        tr , '\n' | grep slurm | paste -sd ,)
    release=$(guest srun --version | grep -oE '[0-9]+\.[0-9]+')
    satisfies slurm-smd "$release.3-1" "$depends"
    run ! satisfies slurm-smd 99.05.3-1 "$depends"
    run ! satisfies slurm-smd 21.08.3-1 "$depends"
}
