#!/bin/sh
# usage: embed.sh SYMBOL FOLDER FILE...
# Prints C that holds each FILE under its path below FOLDER; see common/embedded.h.
set -eu
symbol=$1 folder=$2
shift 2

echo '#include "common/embedded.h"'
echo "const struct embedded ${symbol}[] = {"
# A question mark is escaped too, because C11 has trigraphs.
LC_ALL=C awk -v folder="$folder/" '
    FNR == 1 { printf "%s{ \"%s\",\n", NR == 1 ? "" : "},\n", substr(FILENAME, length(folder) + 1) }
    { gsub(/[\\"?]/, "\\\\&"); print "\"" $0 "\\n\"" }
    END { print "}," }' "$@"
echo '{ 0, 0 } };'
