#!/bin/sh
# usage: sabotage.sh RUNTIME WORK SED-SCRIPT [OPTION...]
# Runs binding.cu on a copy of the runtime that SED-SCRIPT has broken.
set -eu
runtime=$1 work=$2 script=$3
shift 3
rm -rf "$work"
cp -R "$runtime" "$work"
sed -i -E "$script" "$work"/cufetch/detail/texture/*.cuh
if diff -r "$runtime" "$work" > /dev/null; then
  echo "'$script' no longer matches the runtime" >&2
  exit 1
fi
cufetch-sim -I "$work" "$@" "$(dirname "$0")/../binding.cu" -o "$work/binding"
! "$work/binding" 2>&1
