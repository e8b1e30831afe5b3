// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-bind-texture-size %s
// RUN: not cuda-tidy --root=. --only cuda-bind-texture-size --fix --unsafe-fixes main.cu -- | FileCheck %s
// RUN: FileCheck %s --check-prefix=FIXED < main.cu

texture<int2> pairs;
texture<float> reals;
void types(const double *sums, const float *cells, const void *raw, int n) {
  cudaBindTexture(nullptr, pairs, sums, n * sizeof(float)); // finds: other-type
  // FIXED: cudaBindTexture(nullptr, pairs, sums, n * sizeof(*sums));
  cudaBindTexture(nullptr, pairs, sums, n * sizeof(int2));
  cudaBindTexture(nullptr, pairs, sums, 2 * n * sizeof(int));
  cudaBindTexture(nullptr, reals, sums, n * sizeof(float));
  cudaBindTexture(nullptr, reals, cells, n * sizeof(int));
  cudaBindTexture(nullptr, reals, raw, n * sizeof(short));
}

static void inner(const float *cells, size_t bytes) { cudaBindTexture(nullptr, reals, cells, bytes); }
static void middle(const float *cells, size_t bytes) { inner(cells, bytes); }
void outer(const float *cells, size_t bytes = ~size_t{0}) { middle(cells, bytes); }
void tests(const float *cells, size_t bytes = ~size_t{0}) { middle(cells, bytes == ~size_t{0} ? 64 : bytes); }
void describe(cudaResourceDesc &where, size_t bytes = -1) { where.res.linear.sizeInBytes = bytes; }
void callers(const float *cells, cudaResourceDesc &where) {
  outer(cells);    // finds: defaulted-size
  describe(where); // finds: defaulted-size
  outer(cells, 64);
  tests(cells);
  describe(where, 64);
}

// CHECK: note: this default means no size too, so remove it first
// FIXED: { cudaBindTexture(nullptr, reals, cells); }
void drops(const float *cells, size_t bytes = size_t(-1)) { cudaBindTexture(nullptr, reals, cells); } // finds: no-size
