#!/bin/sh
# Starts the program of this name with the libraries that came with it. Nothing
# goes through the environment, so the programs that it starts use the system's.
self=$(readlink -f -- "$0")
prefix=${self%/*/*}
exec "$prefix/libexec/ld.so" --library-path "$prefix/lib/cuda-tidy" "$prefix/libexec/${self##*/}" "$@"
