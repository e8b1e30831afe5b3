#!/bin/sh
# usage: exits.sh CODE COMMAND...
# Succeeds if the command exits with exactly that code.
expected=$1
shift
"$@"
actual=$?
[ $actual -eq "$expected" ] || { echo "exit code $actual, not $expected" >&2; exit 1; }
