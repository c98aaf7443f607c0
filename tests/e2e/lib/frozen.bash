# Data that a release stored, in tests/data/formats/VERSION, and ways to read it with this build.

# unpack VERSION: puts its dumps/, bundles/ and mpiacct.db in the current directory.
unpack() {
    tar --extract --zstd --no-same-owner --file "$ROOT/tests/data/formats/$1/stored.tar.zst"
}

# load_dumps DATABASE: each folder of dumps/ becomes a local job.
load_dumps() {
    local folder
    for folder in dumps/*; do
        # shellcheck disable=SC2016
        mpiacct run --db "$1" -- sh -c 'cp "$1"/* "${MPIACCT_DUMP_DIR:?}"' sh "$folder" || return
    done
}

# load_bundles DATABASE: delivers bundles/ as the outbox that it once was.
load_bundles() {
    printf '%s\n' "Database=$PWD/$1" "SpoolDir=$PWD/bundles" "RunDir=$PWD/run" >flush.conf
    "$TREE/lib/mpiacct/mpiacct-collect" --conf flush.conf flush
}

# replay DATABASE <TRANSCRIPT: runs each line that starts with "$ ", and prints it with its output.
replay() {
    local line words
    while IFS= read -r line; do
        [[ $line == '$ '* ]] || continue
        echo "$line"
        read -ra words <<<"$line"
        if [[ ${words[1]} == mpiacct ]]; then
            TZ=UTC "${words[@]:1}" --db "$1" </dev/null
        else
            sqlite3 -readonly "$1" "${words[*]:1}"
        fi || return
    done
}
