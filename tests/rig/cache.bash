# What the tests download or unpack is made once, and kept in the user's cache folder.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/mpiacct-tests

# cached NAME COMMAND...: prints the folder of that name, once "COMMAND... FOLDER" has created it.
# Callers of one name wait for each other, and an attempt that was cut short starts afresh.
cached() {
    local folder=$CACHE/$1
    shift
    mkdir -p "$CACHE" || return
    {
        flock 9
        if [[ ! -e $folder.complete || ! -d $folder ]]; then
            rm -rf --one-file-system "$folder" "$folder.complete"
            if ! "$@" "$folder" >"$folder.log" 2>&1 </dev/null 9>&-; then
                echo "cannot make $folder: $(tail -n 5 "$folder.log")" >&2
                return 1
            fi
            touch "$folder.complete"
        fi
    } 9>"$folder.lock"
    echo "$folder"
}
