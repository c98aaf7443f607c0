# Assertions on a command's output. $(...) hides a failure, and empty output is narrow, contains
# nothing wrong and equals other empty output. So each of these also fails where there is no text.

assert_some() {
    [[ -n $1 ]] || { echo 'expected some output, and there is none' >&2 && return 1; }
}

# assert_silent COMMAND...: it succeeds, and prints nothing on stdout.
assert_silent() {
    local printed
    printed=$(set -o pipefail && "$@") || { echo "failed: $*" >&2 && return 1; }
    assert_equal "$printed" ""
}

# assert_same TEXT TEXT: for two outputs of the product that must agree.
assert_same() {
    assert_some "$1" && assert_equal "$1" "$2"
}

# assert_lacks TEXT PART
assert_lacks() {
    assert_some "$1" || return
    [[ $1 != *"$2"* ]] || { printf 'expected not to find:\n%s\nin:\n%s\n' "$2" "$1" >&2 && return 1; }
}

# assert_fits TEXT COLUMNS [LINES]
assert_fits() {
    local columns lines
    assert_some "$1" || return
    read -r lines columns < <(LC_ALL=C.UTF-8 wc --lines --max-line-length <<<"$1")
    ((columns <= $2 && lines <= ${3:-lines})) && return
    printf '%s columns and %s lines are too many:\n%s\n' "$columns" "$lines" "$1" >&2
    return 1
}

# assert_ascii TEXT: it has only printable ASCII and newlines.
assert_ascii() {
    assert_some "$1" && assert_equal "$(LC_ALL=C tr -d ' -~\n' <<<"$1")" ""
}
