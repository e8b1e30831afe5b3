// A functor that the host builds just before the launch carries its textures.
// Any other is given them, and all read the binding that stands at the launch.
//
// RUN: %migrate -- > report
// RUN: FileCheck %s --check-prefix=WHY --implicit-check-not='object in slot' < report
// RUN: FileCheck %s --strict-whitespace < main.cu
// RUN: %nvcc -Werror all-warnings -std=c++11 -c main.cu
// RUN: cufetch-sim main.cu -o program && ./program | FileCheck %s --check-prefix=PRINTS
// RUN: %again -- | grep 'No findings'

#include <cstdio>

texture<float> carried;
struct Scaled {
  float by;
  __host__ __device__ explicit Scaled(float by) : by(by) {}
  __device__ float operator[](int i) const { return by * tex1Dfetch(carried, i); }
};
// CHECK:      {{^}}  __host__ explicit Scaled(float by)
// CHECK-NEXT: operator[](int i) const { return by * tex1Dfetch<float>(carried, i); }
// CHECK-NEXT: {{^}}  cudaTextureObject_t carried = ::carried.object();
template <class Inner> struct Shifted {
  Inner inner;
  __device__ float operator[](int i) const { return inner[i + 1]; }
};
template <class Source> __global__ void index(float *out, Source source) { *out = source[0]; }
// CHECK: index(float *out, Source source) { *out = source[0]; }

// It is bound again while the functor lives.
texture<float> rebound;
struct Early {
  __device__ float operator()(int i) const { return tex1Dfetch(rebound, i); }
};
__global__ void call(float *out, Early early) { *out = early(0); }
// CHECK: operator()(cudaTextureObject_t rebound, int i) const
// CHECK: call(cudaTextureObject_t rebound, float *out, Early early) { *out = early(rebound, 0); }

// It outlives its block, and `[]` cannot take a parameter.
texture<float> kept;
struct Stored {
  __device__ float operator[](int i) const { return tex1Dfetch(kept, i); }
};
Stored make() { return Stored(); }
// WHY: 'kept' {{.*}} object in slot form, because 'operator[]' reads it

texture<float> captured;
struct Table { static texture<float> rows; };
texture<float> Table::rows;
template <class T> __device__ T head(texture<T> line) { return tex1Dfetch(line, 0); }
__device__ const texture<float> &which() { return captured; }
__global__ void others(float *out) {
  *out = [&] { return tex1Dfetch(Table::rows, 1); }() + head(which());
}
// CHECK: struct Table { static cufetch::Texture<float> rows; };
// CHECK: T head(cufetch::TextureObject<T> line)
// CHECK: const cufetch::TextureObject<float> which(decltype(captured)::Object captured)
// CHECK: tex1Dfetch<float>(rows, 1); }() + head(which(captured));

float *ramp(float first) {
  const float values[] = {first, first + 1};
  float *data;
  cudaMalloc(&data, sizeof values);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  return data;
}

void show(const float *out) {
  float value;
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  std::printf("%g\n", value);
}

int main() {
  float *out = ramp(0);
  for (int first = 10; first <= 20; first += 10) {
    cudaBindTexture(0, carried, ramp(first), 8);
    const Scaled doubled(2);
    index<<<1, 1>>>(out, Shifted<Scaled>{doubled});
    show(out);
  }
  // PRINTS: {{^}}22{{$}}
  // PRINTS-NEXT: {{^}}42{{$}}

  cudaBindTexture(0, rebound, ramp(1), 8);
  const Early early = {};
  cudaBindTexture(0, rebound, ramp(5), 8);
  call<<<1, 1>>>(out, early);
  show(out);
  // PRINTS-NEXT: {{^}}5{{$}}

  const Stored stored = make();
  cudaBindTexture(0, kept, ramp(7), 8);
  index<<<1, 1>>>(out, stored);
  show(out);
  // PRINTS-NEXT: {{^}}7{{$}}

  cudaBindTexture(0, captured, ramp(100), 8);
  cudaBindTexture(0, Table::rows, ramp(2), 8);
  others<<<1, 1>>>(out);
  show(out);
  // PRINTS-NEXT: {{^}}103{{$}}
}
