// TextureIterator against a bare tex1Dfetch, in the same kernel.

#include <cufetch/texture_iterator.cuh>

#include "timing.cuh"

namespace {

template <typename T> struct BareTexture {
  cudaTextureObject_t object;
  __device__ T operator[](int index) const {
    return tex1Dfetch<T>(object, index);
  }
};

__device__ float total(float value) { return value; }
__device__ float total(unsigned char value) { return value; }
__device__ float total(float4 value) {
  return value.x + value.y + value.z + value.w;
}

/// `stride` is odd and `mask` is the item count less one, so that a stride of 1
/// streams and a large one gathers.
template <typename Reader>
__global__ void sum(Reader items, unsigned mask, unsigned stride, int reads,
                    float *result) {
  const unsigned threads = gridDim.x * blockDim.x;
  unsigned position = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < reads; ++i, position += threads)
    sum += total(items[static_cast<int>(position * stride & mask)]);
  if (sum == 0.12345F)
    *result = sum;
}

template <typename T>
void compare(const char *work, const char *memory, size_t bytes,
             unsigned stride, int blocks, int reads) {
  const auto *items = reinterpret_cast<const T *>(memory);
  const auto mask = static_cast<unsigned>(bytes / sizeof(T) - 1);
  const cufetch::TextureRange<T> range(items, bytes / sizeof(T));
  bench::require(range.status());

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {const_cast<char *>(memory), cudaCreateChannelDesc<T>(),
                         bytes};
  const cudaTextureDesc sampler = {};
  BareTexture<T> bare = {};
  bench::require(
      cudaCreateTextureObject(&bare.object, &resource, &sampler, nullptr));

  float *result = nullptr;
  bench::require(cudaMalloc(&result, sizeof *result));
  const std::vector<double> seconds = bench::medianSeconds(
      {[&] { sum<<<blocks, 256>>>(bare, mask, stride, reads, result); },
       [&] {
         sum<<<blocks, 256>>>(range.begin(), mask, stride, reads, result);
       }},
      31);
  std::printf("%-34s %10.1f %8.3f\n", work, seconds[0] * 1e6,
              seconds[1] / seconds[0]);
  bench::require(cudaFree(result));
  bench::require(cudaDestroyTextureObject(bare.object));
}

} // namespace

int main() {
  const size_t gibibyte = size_t{1} << 30;
  const char *memory = bench::allocateNoise(gibibyte);
  std::printf("%s: time of TextureIterator over that of tex1Dfetch\n",
              bench::device().name);
  std::printf("%-34s %10s %8s\n", "work", "bare (us)", "ratio");
  compare<float>("stream 1 GiB of float", memory, gibibyte, 1, 1 << 14, 64);
  compare<float>("the same, one item a thread", memory, gibibyte, 1, 1 << 20,
                 1);
  compare<float4>("stream 1 GiB of float4", memory, gibibyte, 1, 1 << 14, 16);
  compare<unsigned char>("stream 256 MiB of bytes", memory, gibibyte / 4, 1,
                         1 << 14, 64);
  compare<float>("gather float from 1 GiB", memory, gibibyte, 2654435761U,
                 1 << 12, 64);
  compare<float>("reread 16 KiB of float", memory, 16384, 1, 1 << 12, 512);
}
