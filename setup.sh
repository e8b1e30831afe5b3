#!/usr/bin/env bash
# Installs what is missing, builds into build/, and ports an example. LLVM comes
# from Debian 12 where that needs no password, and else from conda-forge;
# CUDA_TIDY_LLVM=debian or conda chooses. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")"
source .ci/packages.sh

debian_packages=(ca-certificates ccache clang-22 clang-tidy-22 clang-tools-22 cmake dpkg-dev file g++ git
  libclang-22-dev libclang-cpp22-dev libclang-rt-22-dev libgtest-dev lld-22 llvm-22-dev llvm-22-tools
  make ninja-build patch python3)

choose_llvm() {
  if is_debian_12 && { can_be_root || [[ -z $(missing_debian_packages "${debian_packages[@]}") ]]; }; then
    echo debian
  elif [[ -n $conda ]]; then
    echo conda
  elif is_debian_12 && command -v sudo >/dev/null && [[ -t 0 ]]; then
    echo debian
  fi
}

case ${CUDA_TIDY_LLVM:-$(choose_llvm)} in
debian)
  llvm=debian
  install_debian_packages "${debian_packages[@]}"
  ;;
conda)
  llvm=conda
  install_conda_llvm
  export PATH=$cache/llvm/bin:$PATH
  set -- -DLLVM_DIR="$cache/llvm/lib/cmake/llvm" -DCMAKE_PREFIX_PATH="$cache/llvm" \
    -DCMAKE_MAKE_PROGRAM="$cache/llvm/bin/ninja" "$@"
  ;;
*)
  echo "This needs LLVM 22. Install micromamba or conda, which need no root, and run it again;" \
    "on Debian 12, root will do too. See docs/installing.md." >&2
  exit 1
  ;;
esac

nvcc=$(command -v nvcc || true)
for prefix in "$toolkits/13.0" /usr/local/cuda "${CUDA_HOME:-}" "${CUDA_PATH:-}"; do
  if [[ -n $prefix && -x $prefix/bin/nvcc ]]; then nvcc=$prefix/bin/nvcc; fi
done
if [[ -z $nvcc ]]; then
  if [[ -n $conda ]]; then
    install_conda_toolkit 13.0
    nvcc=$toolkits/13.0/bin/nvcc
  else
    install_debian_toolkit
    nvcc=$toolkits/11.8/bin/nvcc
  fi
fi

if [[ ! -f build/CMakeCache.txt ]]; then
  set -- -G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_{EXE,MODULE}_LINKER_FLAGS=-fuse-ld=lld -DCUDA_TIDY_NVCC="$nvcc" "$@"
fi
cmake -B build --log-level=WARNING "$@"
cmake --build build --parallel "$(nproc)"

echo
echo '$ cuda-tidy --port --build make    # in build/example, a copy of docs/example'
nvcc=$(sed -n 's/^CUDA_TIDY_NVCC:[A-Z]*=//p' build/CMakeCache.txt)
rm -rf build/example
cp -r docs/example build/example
(cd build/example && NVCC=$nvcc ../bin/cuda-tidy --port --root . --build make)
echo
# Exit code 1 says that the files differ.
diff -u docs/example build/example || [[ $? == 1 ]]
if [[ $llvm == conda ]]; then
  echo
  echo "LLVM, CMake and Ninja are in $cache/llvm/bin; put that on your PATH to build again."
fi
