// What one configuration shows must not be baked into the other, and the
// runtime must not capture the program's names. Both run on the simulator.
//
// RUN: %migrate -- > report
// RUN: %nvcc -c main.cu -DOTHER
// RUN: cufetch-sim main.cu -o default && ./default | FileCheck %s --check-prefixes=CHECK,DEFAULT
// RUN: cufetch-sim main.cu -DOTHER -o other && ./other | FileCheck %s --check-prefixes=CHECK,OTHER

#include <cstdio>
#include <iostream>
#ifdef OTHER
#define capacity_ 64
#endif
using namespace std;

__device__ int mutex;
struct vector { float ratio; };
template <class T> void zero(T &value) { value = T(); }
namespace scene { struct surface {}; }

#ifdef OTHER
typedef int real;
#else
typedef float real;
#endif
template <class T> struct Traits;
template <> struct Traits<int> { typedef int2 Pair; };
template <> struct Traits<float> { typedef float2 Pair; };
texture<Traits<real>::Pair> pairs;
__global__ void readPairs(float *out) { *out = tex1Dfetch(pairs, 0).y; }

texture<unsigned char, 1,
#ifdef OTHER
        cudaReadModeNormalizedFloat
#else
        cudaReadModeElementType
#endif
        > bytes;
__global__ void readBytes(float *out) { *out = tex1Dfetch(bytes, 0); }

texture<real> cached;
struct FromTexture { static __device__ float get(const real *) { return tex1Dfetch(cached, 0); } };
struct FromMemory { static __device__ float get(const real *in) { return in[1]; } };
#ifdef OTHER
typedef FromMemory Source;
#else
typedef FromTexture Source;
#endif
__global__ void readSource(float *out, const real *in) { *out = Source::get(in); }

#if CUDART_VERSION >= 4000
#ifdef OTHER
texture<real> extra;
cudaError_t attach(const textureReference &any, const real *in) {
  return cudaBindTexture(0, &any, in, &any.channelDesc, sizeof(real));
}
#endif
#endif

texture<real> plain;
void unbind(textureReference &any) { cout << "own unbind\n", cudaUnbindTexture(&any); }
template <class Texture> void releaseBoth(Texture &a, Texture &b) { unbind(a), unbind(b); }

template <class T> T *upload(T first, T second) {
  T values[] = {first, second}, *device;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  return device;
}

void show(const char *label, const float *out) {
  float value;
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  cout << label << " " << value << "\n";
}

int main() {
  float *out = upload(0.f, 0.f);
  real *in = upload<real>(3, 7);
  cudaBindTexture(0, pairs, in, 2 * sizeof(real));
  cudaBindTexture(0, bytes, upload<unsigned char>(255, 0), 2);
  cudaBindTexture(0, cached, in, sizeof(real));
  readPairs<<<1, 1>>>(out), show("pair", out);
  readBytes<<<1, 1>>>(out), show("byte", out);
  readSource<<<1, 1>>>(out, in), show("source", out);
// CHECK: pair 7
// DEFAULT: byte 255
// OTHER: byte 1{{$}}
// DEFAULT: source 3
// OTHER: source 7
#ifdef OTHER
  printf("attached %d, filter %d\n", attach(extra, in), cached.filterMode);
#endif
// OTHER: attached 0, filter 0
  unbind(plain);
  releaseBoth(plain, cached);
// CHECK-COUNT-3: own unbind
}
