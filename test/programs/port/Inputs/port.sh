#!/bin/sh
# usage: port.sh NAME WORK NVCC
# Ports a copy of the project NAME with the arguments in its file `fix`, and
# builds it with no flag for the runtime.
set -eu
rm -rf "$2" && mkdir -p "$2"
cp -r "$(dirname "$0")/$1" "$(dirname "$0")/../../Inputs/case.h" "$2"
cd "$2/$1"
mkdir .git
PATH=$(dirname "$3"):$PATH
xargs cuda-tidy < fix
if [ -f build.sh ]; then
  sh build.sh
else
  cat flags 2>/dev/null | xargs nvcc -arch=sm_90 main.cu -o case0
fi
test -x case0
