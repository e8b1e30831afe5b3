// The fixes of several checks meet in one statement, and all are made.

// RUN: rm -rf %t && mkdir %t && sed 's| *//.*||' %s > %t/main.cu
// RUN: cd %t && cuda-tidy --checks='-*,cuda-*' --root=. --fix --unsafe-fixes main.cu --
// RUN: FileCheck %s < %t/main.cu
// RUN: %nvcc -c %t/main.cu -o %t/main.o

texture<float> table;
texture<int> slots;
// CHECK: cufetch::Texture<float> table;

__global__ void gather(const int *indices, float *out, int skip) {
  out[0] = tex1Dfetch(table, __ldg(const_cast<int *>(indices)) + skip);
  // CHECK: out[0] = tex1Dfetch<float>(table, __ldg(indices) + skip);
  out[1] = __ldg(&out[tex1Dfetch(slots, threadIdx.x)]);
  // CHECK: out[1] = out[tex1Dfetch<int>(slots, threadIdx.x)];
}

static void attach(const int *data) { cudaBindTexture(0, slots, data); }
// CHECK: attach(const int *data, size_t bytes) { cufetch::bind(0, slots, data, bytes); }

void run(const int *indices, size_t bytes, float *out, int n) {
  float *weights;
  size_t offset;
  attach(indices);
  // CHECK: attach(indices, bytes);
  cudaMalloc(&weights, n * sizeof(float));
  cudaBindTexture(&offset, table, weights);
  // CHECK: cufetch::bind(&offset, table, weights, n * sizeof(float));
  gather<<<1, 1>>>(indices, out, offset);
  // CHECK: gather<<<1, 1>>>({{.*}}.object(), indices, out, offset / sizeof(float));
}
