// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-unvectorized-load %s
// RUN: %nvcc -arch=sm_90 -ptx main.cu -o - | FileCheck %s

struct alignas(16) Row { float items[4]; };
struct alignas(8) Pair { float first, second; };
struct LoosePair { float first, second; };
struct Triple { float items[3]; };
extern "C" {
// CHECK-LABEL: .entry inLoop
// CHECK-NOT: ld.global.v
__global__ void inLoop(const float *in, float *out) {
  const Row *rows = (const Row *)in; // finds: split-struct
  float sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += rows[threadIdx.x].items[i];
  *out = sum;
}
// CHECK-LABEL: .entry betweenStores
// CHECK-NOT: ld.global.v
__global__ void betweenStores(const float *in, float *out) {
  const Pair &pair = ((const Pair *)in)[threadIdx.x]; // finds: split-struct
  out[0] = pair.first;
  out[64] = pair.second;
}
// CHECK-LABEL: .entry loose
// CHECK-NOT: ld.global.v
__global__ void loose(const float *in, float *out) {
  const LoosePair pair = ((const LoosePair *)in)[threadIdx.x]; // finds: loose-struct
  *out = pair.first + pair.second;
}

// All that follows must stay quiet.
// CHECK-LABEL: .entry copied
// CHECK: ld.global.v4
__global__ void copied(const float *in, float *out) {
  const Row row = ((const Row *)in)[threadIdx.x];
  for (int i = 0; i < 4; ++i)
    out[64 * i] = row.items[i];
}
// CHECK-LABEL: .entry together
// CHECK: ld.global.v2
__global__ void together(const float *in, float *out) {
  const Pair &pair = ((const Pair *)in)[threadIdx.x];
  *out = pair.first + pair.second;
}
// CHECK-LABEL: .entry restricted
// CHECK: ld.global.nc.v2
__global__ void restricted(const float *__restrict__ in, float *__restrict__ out) {
  const Pair &pair = ((const Pair *)in)[threadIdx.x];
  out[0] = pair.first;
  out[64] = pair.second;
}
__global__ void noVectorFits(const float *in, Triple *out) { *out = ((const Triple *)in)[threadIdx.x]; }
__global__ void onePart(const float *in, float *out) { *out = ((const Pair *)in)[threadIdx.x].second; }
}

struct Unaligned { float parts[4]; };
__global__ void fallsBack(const float *cells, float *out) {
  if (reinterpret_cast<size_t>(cells) % 16 == 0)
    return;
  const Unaligned own = reinterpret_cast<const Unaligned *>(cells)[threadIdx.x];
  out[threadIdx.x] = own.parts[0] + own.parts[1] + own.parts[2] + own.parts[3];
}
