#!/bin/sh
# usage: embed.sh SYMBOL FOLDER FILE...
# Prints C that holds each FILE under its path below FOLDER; see common/embedded.h.
set -eu
symbol=$1 folder=$2
shift 2

echo '#include "common/embedded.h"'
echo "const struct embedded ${symbol}[] = {"
for file; do
    echo "{ \"${file#"$folder"/}\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0 } },'
done
echo '{ 0, 0 } };'
