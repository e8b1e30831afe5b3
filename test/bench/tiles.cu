// Blocked loads and stores of 1 GiB, against a striped uint4 loop and against
// CUB's VECTORIZE algorithms.

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>

#include "timing.cuh"

#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_load.cuh>

#include <cstdint>

namespace {

constexpr int threads = 256;
constexpr size_t gibibyte = size_t{1} << 30;
constexpr unsigned seed = 2654435761U;

/// Not blocked at all: the pace that the memory allows.
struct StripedLoop {
  __device__ void Load(const unsigned *tile, unsigned (&items)[16]) const {
    for (size_t i = 0; i < 4; ++i)
      reinterpret_cast<uint4 *>(items)[i] =
          reinterpret_cast<const uint4 *>(tile)[i * threads + threadIdx.x];
  }
  __device__ void Store(unsigned *tile, unsigned (&items)[16]) const {
    for (size_t i = 0; i < 4; ++i)
      reinterpret_cast<uint4 *>(tile)[i * threads + threadIdx.x] = make_uint4(
          items[4 * i], items[4 * i + 1], items[4 * i + 2], items[4 * i + 3]);
  }
};

template <typename Loader, typename T, int Items, int Group = threads>
__global__ void __launch_bounds__(threads)
    loadAndSum(T *data, unsigned tiles, unsigned unlikely) {
  decltype(T() + 0U) sum = 0;
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const size_t first = size_t{tile} * threads +
                         (Group == threads ? 0 : threadIdx.x / Group * Group);
    T items[Items];
    Loader().Load(static_cast<const T *>(data + first * Items), items);
#pragma unroll
    for (int i = 0; i < Items; ++i)
      sum += items[i];
  }
  if (sum == unlikely)
    *data = 1;
}

template <typename Storer, typename T, int Items>
__global__ void __launch_bounds__(threads)
    countAndStore(T *data, unsigned tiles, unsigned factor) {
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const unsigned start = (tile * threads + threadIdx.x) * factor;
    T items[Items];
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      const unsigned value = start + i;
      items[i] = static_cast<T>(value);
    }
    Storer().Store(data + size_t{tile} * threads * Items, items);
  }
}

template <typename T> using Kernel = void (*)(T *, unsigned, unsigned);

struct Result {
  /// The first kernel's time on its better grid.
  double seconds = 1e9;
  /// Its speed over the second's, on the grid where that is lower.
  double ratio = 1e9;
};

/// Runs both kernels with one tile a block, and with eight.
template <typename T, int Items>
Result race(Kernel<T> ours, Kernel<T> peer, T *data) {
  const auto tiles =
      static_cast<unsigned>(gibibyte / (sizeof(T) * Items * threads));
  Result result;
  for (const unsigned blocks : {tiles, tiles / 8}) {
    const std::vector<double> seconds = bench::medianSeconds(
        {[&] { ours<<<blocks, threads>>>(data, tiles, seed); },
         [&] { peer<<<blocks, threads>>>(data, tiles, seed); }},
        7);
    result.seconds = std::min(result.seconds, seconds[0]);
    result.ratio = std::min(result.ratio, seconds[1] / seconds[0]);
  }
  return result;
}

class Table {
public:
  Table() {
    auto *words = reinterpret_cast<unsigned *>(memory);
    const Kernel<unsigned> load = loadAndSum<StripedLoop, unsigned, 16>;
    const Kernel<unsigned> store = countAndStore<StripedLoop, unsigned, 16>;
    stripedLoad = race<unsigned, 16>(load, load, words).seconds;
    stripedStore = race<unsigned, 16>(store, store, words).seconds;
    std::printf("%s: the striped loop loads %.0f GB/s and stores %.0f GB/s\n",
                bench::device().name, gibibyte / stripedLoad / 1e9,
                gibibyte / stripedStore / 1e9);
    std::printf("items x bytes, offset | load: of striped, over BlockLoad, "
                "over WarpLoad | store: of striped, over BlockStore\n");
  }

  template <typename T, int... Items> void addRows() const {
    (addShape<T, Items>(), ...);
  }

private:
  template <typename T, int Items> void addShape() const {
    using CubLoad =
        cub::BlockLoad<T, threads, Items, cub::BLOCK_LOAD_VECTORIZE>;
    using CubStore =
        cub::BlockStore<T, threads, Items, cub::BLOCK_STORE_VECTORIZE>;
    using CubWarpLoad = cub::WarpLoad<T, Items, cub::WARP_LOAD_VECTORIZE>;
    for (const int offset : {0, 1}) {
      T *data = reinterpret_cast<T *>(memory) + offset;
      const Result load = race<T, Items>(
          loadAndSum<cufetch::BlockLoad<T, threads, Items>, T, Items>,
          loadAndSum<CubLoad, T, Items>, data);
      std::printf("%2d x %zu, %d | %3.0f%% %5.2f", Items, sizeof(T), offset,
                  100 * stripedLoad / load.seconds, load.ratio);
      if constexpr (Items == 16)
        std::printf(" %5.2f",
                    race<T, Items>(
                        loadAndSum<cufetch::WarpLoad<T, Items>, T, Items, 32>,
                        loadAndSum<CubWarpLoad, T, Items, 32>, data)
                        .ratio);
      else
        std::printf("     -");

      // CUB's store faults on a misaligned pointer.
      const Kernel<T> ours =
          countAndStore<cufetch::BlockStore<T, threads, Items>, T, Items>;
      const Result store = race<T, Items>(
          ours, offset == 0 ? countAndStore<CubStore, T, Items> : ours, data);
      std::printf(" | %3.0f%%", 100 * stripedStore / store.seconds);
      if (offset == 0)
        std::printf(" %5.2f\n", store.ratio);
      else
        std::printf("     -\n");
    }
  }

  char *memory = bench::allocateNoise(gibibyte + 4096);
  double stripedLoad = 0, stripedStore = 0;
};

} // namespace

int main() {
  const Table table;
  table.addRows<std::uint8_t, 2, 4, 8, 16, 17, 32, 64>();
  table.addRows<std::uint16_t, 2, 4, 8, 9, 16, 32>();
  table.addRows<std::uint32_t, 1, 2, 3, 4, 5, 8, 11, 16, 32>();
  table.addRows<unsigned long long, 1, 2, 4, 8, 11, 16>();
}
