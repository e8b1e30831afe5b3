// A size is safe only if its allocation runs on every path to the bind.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s main.cu
// RUN: not cuda-tidy --root=. --checks=-*,cuda-bind-texture-size --fix main.cu
// RUN: grep -v '^ *//' main.cu | FileCheck %s

texture<int> lookup;

void skippedByBreak(int *cells, size_t bytes) {
  do {
    if (cells)
      break;
    cudaMalloc(&cells, bytes);
  } while (false);
  // CHECK-LABEL: skippedByBreak
  // CHECK: cudaBindTexture(0, lookup, cells);
  cudaBindTexture(0, lookup, cells);
}

void skippedByGoto(int *cells, size_t bytes) {
  if (cells)
    goto ready;
  cudaMalloc(&cells, bytes);
ready:
  // CHECK-LABEL: skippedByGoto
  // CHECK: cudaBindTexture(0, lookup, cells);
  cudaBindTexture(0, lookup, cells);
}

void skippedByCase(int *cells, size_t bytes, int mode) {
  switch (mode) {
  case 0:
    cudaMalloc(&cells, bytes);
  default:
    // CHECK-LABEL: skippedByCase
    // CHECK: cudaBindTexture(0, lookup, cells);
    cudaBindTexture(0, lookup, cells);
  }
}

void breakAfterwards(int *cells, size_t bytes) {
  do {
    if (cudaMalloc(&cells, bytes))
      break;
    // CHECK-LABEL: breakAfterwards
    // CHECK: cudaBindTexture(0, lookup, cells, bytes);
    cudaBindTexture(0, lookup, cells);
  } while (false);
}
