#!/bin/bash
# Fails where a folder includes a header that docs/architecture.md does not let it use, and where
# folders include each other in a circle.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0

# may_use FOLDER PATTERN: of the project's headers, FOLDER includes only its own and these.
may_use() {
    if grep -rnE --include='*.[ch]' '^#include "[^"]+/' "$1" | grep -vE "#include \"($1/|$2)"; then
        echo "$1/ may not use the above" >&2
        status=1
    fi
}

# never_uses FOLDER PATTERN: FOLDER includes none of these system headers.
never_uses() {
    if grep -rnE --include='*.[ch]' "^#include <($2)" "$1"; then
        echo "$1/ may not use the above" >&2
        status=1
    fi
}

# Prints "FOLDER FOLDER" for each header that a file takes from another folder.
dependencies() {
    grep -rE --include='*.[chS]' --include='*.def' '^#include "[^"]+/.*\.h"' \
        collector common include nettest plugin probe report server store |
        sed -E 's|^([^:]*)/[^/:]*:#include "([^"]*)/.*|\1 \2|' | sort -u
}

if ! circles=$(dependencies | tsort 2>&1 >/dev/null); then
    echo "These folders include each other in a circle:" >&2
    sed -n 's/^tsort: \([^ :]*\)$/  \1/p' <<<"$circles" >&2
    status=1
fi

may_use common 'common/'
may_use include 'include/'
may_use plugin 'common/(dump/)?[a-z_]+\.h'
may_use probe 'common/(dump/)?[a-z_]+\.(h|def)|include/'
may_use nettest 'common/|include/'
may_use store 'common/'
may_use server 'common/|store/'
may_use collector 'common/|store/'
may_use report 'common/|store/|collector/'

never_uses plugin 'sqlite3|munge|event2|zstd|sys/socket'
never_uses probe 'sqlite3|munge|event2|zstd|jansson|slurm'
never_uses report 'sqlite3|event2|mpi\.h'
never_uses collector 'sqlite3|event2|mpi\.h'
never_uses common 'sqlite3|munge|event2|mpi\.h'
exit "$status"
