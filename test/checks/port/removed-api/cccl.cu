// What Thrust and CUB dropped. It asks for C++14, which their version 3 refuses.

// REQUIRES: cuda-13
// RUN: sed 's, *// [A-Z].*,,' %s > %t.cu
// RUN: %tidy --checks=-*,cuda-removed-api --fix-notes %t.cu -- %cuda_flags -std=c++14 2>&1 | FileCheck %s --check-prefix=WARN --implicit-check-not=error:
// RUN: FileCheck %s --input-file=%t.cu --strict-whitespace
// RUN: %nvcc -c %t.cu -o %t.o
// RUN: %if cuda-11 %{ %nvcc11 -c %t.cu -o %t.o %}

#include <cub/iterator/tex_ref_input_iterator.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <thrust/functional.h>
// CHECK: #include <cufetch/texture_iterator.cuh>
// CHECK-NEXT: #include <cub/warp/warp_reduce.cuh>
// CHECK-NEXT: #include <thrust/functional.h>
// CHECK-NEXT: #include <thrust/iterator/counting_iterator.h>
// CHECK-NOT: #include

using cub::Sum;
// CHECK: using Sum = thrust::plus<>;
Sum add;

struct Twice : public thrust::unary_function<int, float> {
  // WARN: warning: 'thrust::unary_function' was removed in CUDA 13; drop the base class
  // WARN-NOT: note: Thrust will
  // CHECK: struct Twice {
  __device__ float operator()(int x) const { return 2.f * x; }
};

template <class T> struct Wider : thrust::binary_function<T, T, T> {
  // WARN: warning: 'thrust::binary_function' was removed
  // WARN: note: Thrust will take the result type from 'operator()'
  // CHECK: struct Wider {
  __device__ double operator()(T a, T b) const { return a + b; }
};

typedef cub::TexRefInputIterator<float, __LINE__> Input;
// WARN: warning: 'cub::TexRefInputIterator' was removed in CUDA 13; use 'cufetch::TextureIterator'
// CHECK: typedef cufetch::TextureIterator<float> Input;
typedef cub::TexRefInputIterator<char, (1, 2), int> ShortInput;
// CHECK: typedef cufetch::TextureIterator<char, int> ShortInput;

__global__ void largest(Input in, float *out) {
  __shared__ cub::WarpReduce<float>::TempStorage storage;
  cub::CountingInputIterator<int> index(0);
  // CHECK: thrust::counting_iterator<int> index(0);
  *out = cub::WarpReduce<float>(storage).Reduce(in[index[1]], cub::Max());
  // CHECK: .Reduce(in[index[1]], thrust::maximum<>());
  cub::CTA_SYNC();
  // CHECK: {{^}}  __syncthreads();
  using namespace cub;
  WARP_SYNC(1);
  // CHECK: {{^}}  __syncwarp(1);
}

void launch(float *data) {
  Input in;
  in.BindTexture(data, 128);
  largest<<<1, 32>>>(in, data + 32);
  in.UnbindTexture();
}
