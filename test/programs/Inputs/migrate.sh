#!/bin/sh
# usage: migrate.sh NAME WORK
# Copies the program NAME to WORK/NAME, and migrates it there. Only the first
# line of its `flags` is known to cuda-tidy.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
rm -rf "$2"
mkdir -p "$2"
cp -R "$here/$1" "$here/case.h" "$2"
cd "$2/$1"
sources=$(ls | grep -E '\.(cu|cpp)$')
flags=$([ ! -f flags ] || head -n 1 flags)

# Exit code 1 means that findings remain: some programs bind wrongly on purpose.
cuda-tidy --fix --root=.. $sources -- $flags || {
  [ $? -eq 1 ]
  if [ -f may-refuse ] && diff -r . "$here/$1"; then touch refused; fi
}
