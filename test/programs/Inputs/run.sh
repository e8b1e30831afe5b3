#!/bin/sh
# usage: run.sh FOLDER COMPILER...
# Builds and runs the program in FOLDER once for each line of its `flags`, and
# compares the output with `expected`. That is what the original printed on an
# H100 or H200, built with CUDA 11.8.
set -eu
cd "$1"
shift
[ -f flags ] || echo > flags
while read -r flags; do
  "$@" $flags $(ls | grep -E '\.(cu|cpp)$') -o program >&2
  ./program
done < flags > output
diff expected output
