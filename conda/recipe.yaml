# rattler-build build --recipe conda/recipe.yaml -c conda-forge --output-dir DIR

context:
  llvm: "22.1"

package:
  name: cuda-tidy
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  script:
    - cmake -G Ninja -B out -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
      -DLLVM_DIR="$PREFIX/lib/cmake/llvm" -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCUFETCH_CUDA_INCLUDE_DIR="$(echo "$BUILD_PREFIX"/targets/*-linux/include)"
      -DCUDA_TIDY_BUILD_TESTS=OFF
    - cmake --build out --parallel "$CPU_COUNT"
    - cmake --install out --strip

requirements:
  build:
    - clangxx ${{ llvm }}.*
    - libgcc-devel_${{ target_platform }} 13.*
    - libstdcxx-devel_${{ target_platform }} 13.*
    - sysroot_${{ target_platform }} 2.28.*
    - cmake
    - ninja
    # The simulator is compiled against CUDA's headers.
    - cuda-version 13.0.*
    - cuda-cudart-dev_${{ target_platform }}
    - cuda-crt-dev_${{ target_platform }}
  host:
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - zlib
  run:
    - __glibc >=2.28
    - libgcc >=13
    - libstdcxx >=13
    - libclang-cpp${{ llvm }}
    - libllvm22 ${{ llvm }}.*
    # A parse reads clang's own headers, and the simulator runs clang.
    - clang-22 ${{ llvm }}.*
  run_constraints:
    # The plugin loads only into this clang-tidy.
    - clang-tools ${{ llvm }}.*

tests:
  - requirements:
      run:
        - clang-tools
    script:
      - cuda-tidy --version
      - cuda-tidy-clangd --version
      - clang-tidy -load "$PREFIX/lib/libCudaTidy.so" -checks='-*,cuda-*' -list-checks | grep cuda-removed-api
      - test -f "$PREFIX/include/cufetch/texture.cuh"

about:
  summary: Ports projects to CUDA 12 and 13, and finds bugs that compilers miss
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
