#!/bin/sh
# usage: check.sh WORK COMPILER...
# Builds each program here once for each line of its `flags`, and compares the
# output with `expected`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$1
shift
mkdir -p "$work"
for program in "$here"/*/; do
  cd "$program"
  echo "$program"
  [ -f flags ] && cp flags "$work/flags" || echo > "$work/flags"
  while read -r flags; do
    "$@" $flags $(ls | grep -E '\.(cu|cpp)$') -o "$work/program"
    "$work/program"
  done < "$work/flags" > "$work/output"
  diff expected "$work/output"
done
