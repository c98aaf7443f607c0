# gdb as an independent witness of who calls MPI.

# callers_by_gdb MPIRUN FUNCTION COMMAND...: the functions that call it in the first of two ranks.
callers_by_gdb() {
    printf '%s\n' 'set breakpoint pending on' 'set print frame-arguments none' "break P$2" commands \
        silent 'bt 3' continue end run >gdb.commands
    timeout 300 "$1" -n 2 "${BY_RANK[@]}" \
        "gdb -nx -batch -iex 'set debuginfod enabled off' -x gdb.commands --args ${*:3}" "${*:3}" </dev/null 2>&1 |
        awk '/^#0 / { wanted = 1 }
             wanted && /^#[12] / && !/libmpi/ { sub(/^.* in /, ""); sub(/ ?\(.*/, ""); print; wanted = 0 }' |
        sed -E 's/[. ].*//' | LC_ALL=C sort -u
}

# agrees_with_gdb MPIRUN FUNCTION COMMAND...: every caller that we show is one that gdb sees, named
# or not.
agrees_with_gdb() {
    callers_by_gdb "$@" >theirs
    timeout 300 mpiacct run -- "$1" -n 2 "${@:3}" >/dev/null
    last callsites Op,RankList,Function | sed -nE "s/^$2\|0(-1)?\|//p" |
        sed "s/.*+0x.*/??/" | LC_ALL=C sort -u >ours
    paste theirs ours
    # Sites are sampled, so how many of the cheap ones show depends on the machine's speed.
    grep -qvxF '??' ours
    assert_equal "$(LC_ALL=C comm -13 theirs ours)" ""
}
