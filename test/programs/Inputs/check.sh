#!/bin/sh
# usage: check.sh NAME WORK
# Migrates a copy of the program NAME, and runs it on the simulator. A program
# with a file `may-refuse` also passes if it is reported and left as it is.
set -eu
here=$(dirname "$0")
sh "$here/migrate.sh" "$1" "$2"
[ -f "$2/$1/refused" ] || sh "$here/run.sh" "$2/$1" cufetch-sim
