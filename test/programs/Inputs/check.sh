#!/bin/sh
# usage: check.sh NAME WORK
# Migrates a copy of the program NAME, runs it on the simulator once for each
# line of its `flags`, and compares the output with `expected`. That is what the
# original printed on an H100, built with CUDA 11.8.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
rm -rf "$2"
mkdir -p "$2"
cp -R "$here/$1" "$here/case.h" "$2"
cd "$2/$1"
[ -f flags ] || echo > flags
sources=$(ls | grep -E '\.(cu|cpp)$')

# Exit code 1 means that findings remain: some programs bind wrongly on purpose.
cuda-tidy --fix --root=.. $sources -- $(head -n 1 flags) || [ $? -eq 1 ]
while read -r flags; do
  cufetch-sim $flags $sources -o program
  ./program >> output
done < flags
diff expected output
