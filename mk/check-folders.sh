#!/bin/bash
# Fails where a folder includes a header that docs/architecture.md does not let it use.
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

may_use common 'common/'
may_use include 'include/'
may_use plugin 'common/[a-z_]+\.h'
may_use probe 'common/[a-z_]+\.(h|def)|include/'
may_use nettest 'common/|include/'
may_use collector 'common/'
may_use collector/store 'common/'
may_use report 'common/|collector/(client|dumps|import|node|store)/'

never_uses plugin 'sqlite3|munge|event2|zstd|sys/socket'
never_uses probe 'sqlite3|munge|event2|zstd|jansson|slurm'
never_uses report 'sqlite3|event2|mpi\.h'
never_uses common 'sqlite3|munge|event2|mpi\.h'
exit "$status"
