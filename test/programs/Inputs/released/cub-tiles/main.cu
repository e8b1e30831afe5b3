// CUB tiles that the fix moves to the runtime: guarded, odd types, shared memory, narrow logical warps.
#include "../case.h"
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_load.cuh>
#include <cufetch/load.cuh>
#include <cufetch/store.cuh>
struct Triple { short a, b, c; };
__global__ void guarded(const float *in, float *out, long long count) {
  typedef cufetch::BlockLoad<float, 16, 20, 4> Load;
  typedef cufetch::BlockStore<float, 16, 20, 4> Store;
  __shared__ union { Load::TempStorage load; Store::TempStorage store; } storage;
  const int first = blockIdx.x * 1280;
  float items[20];
  Load(storage.load).Load(in + first, items, count - first, -1);
  for (int i = 1; i < 20; ++i) items[i] += items[i - 1];
  Store(storage.store).Store(out + first, items, count - first);
  const int mine = first + (threadIdx.y * 16 + threadIdx.x) * 20;
  if (mine + 19 < count) out[mine] += out[mine + 19];
}
__global__ void fromShared(const float *in, float *out) {
  typedef cufetch::WarpLoad<Triple, 4, 8> Load;
  __shared__ Load::TempStorage storage[4];
  __shared__ Triple tile[130];
  for (int i = threadIdx.x; i < 130; i += 32) tile[i] = Triple{short(in[i]), short(-i), short(i * i)};
  __syncthreads();
  Triple items[4];
  Load(storage[threadIdx.x / 8]).Load(tile + 1 + threadIdx.x / 8 * 32, items);
  out[threadIdx.x] = items[0].a + items[1].b * 3 + items[3].c * 7;
}
static void digest(const char *label, const float *device, size_t count) {
  std::vector<float> values(count);
  CHECK(cudaMemcpy(values.data(), device, count * 4, cudaMemcpyDeviceToHost));
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += values[i] * double(i % 97 + 1);
  std::printf("%s: %.17g\n", label, sum);
}
int main() {
  float *in = upload(ramp(4000, 1.0f)), *out = zeros<float>(4000);
  guarded<<<3, dim3(16, 4)>>>(in + 1, out + 3, 2500);
  digest("guarded", out, 4000);
  fromShared<<<1, 32>>>(in, out);
  digest("shared", out, 32);
}
