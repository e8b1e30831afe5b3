// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Launching kernels.

#include "../device/grid.h"
#include "../hardware.h"
#include "../lasting.h"
#include "../machine.h"
#include "../stop.h"

#include <algorithm>
#include <cstring>

using namespace cufetch::sim;

namespace {

/// What stands between `<<<` and `>>>`. An argument may launch a kernel too.
struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};
constexpr int deepestNesting = 16;
thread_local Configuration configurations[deepestNesting];
thread_local int nesting = 0;

/// Kernels that asked for more than the standard shared memory.
struct SharedLimits : std::map<const KernelEntry *, size_t> {};

/// A copy of a launch's arguments.
class Arguments {
public:
  Arguments(const KernelEntry &kernel, void *const *values) {
    for (uint64_t i = 0; i < kernel.parameterCount; ++i) {
      const uint64_t size = kernel.parameterSizes[i];
      copies_.emplace_back(size / sizeof(Cell) + 1);
      addresses_.push_back(std::memcpy(copies_.back().data(), values[i], size));
    }
  }
  void *const *addresses() const { return addresses_.data(); }

private:
  struct alignas(128) Cell {
    char bytes[128];
  };
  std::vector<std::vector<Cell>> copies_;
  std::vector<void *> addresses_;
};

bool isWithin(dim3 size, unsigned width, unsigned height, unsigned depth) {
  return size.x && size.x <= width && size.y && size.y <= height && size.z &&
         size.z <= depth;
}

size_t &sharedLimitOf(const KernelEntry &kernel) {
  return lasting<SharedLimits>()
      .try_emplace(&kernel, hardware::sharedBytes)
      .first->second;
}

uint64_t mostThreadsOf(const KernelEntry &kernel) {
  return kernel.mostThreads ? kernel.mostThreads : hardware::blockThreads;
}

cudaError_t check(const Launch &launch) {
  using namespace hardware;
  const dim3 block = launch.block;
  const unsigned threads = block.x * block.y * block.z;
  if (!isWithin(launch.grid, gridWidth, gridHeight, gridHeight) ||
      !isWithin(block, blockThreads, blockThreads, blockDepth) ||
      threads > blockThreads)
    return CUDART_VERSION >= 13000 ? cudaErrorInvalidValue
                                   : cudaErrorInvalidConfiguration;
  const KernelEntry *kernel = launch.kernel;
  return launch.sharedBytes > sharedLimitOf(*kernel) ||
                 threads > mostThreadsOf(*kernel) ||
                 (kernel->parameterCount && !launch.arguments)
             ? cudaErrorInvalidValue
             : cudaSuccess;
}

template <class Body> cudaError_t kernelCall(const void *stub, Body body) {
  return deviceCall([&](Device &) -> cudaError_t {
    const KernelEntry *kernel = findKernel(stub);
    return kernel ? body(*kernel) : cudaErrorInvalidResourceHandle;
  });
}

} // namespace

extern "C" unsigned cufetchSimPushConfiguration(dim3 grid, dim3 block,
                                                size_t sharedBytes,
                                                cudaStream_t stream) {
  if (nesting == deepestNesting)
    stop("launches are nested too deeply in the arguments of others");
  configurations[nesting++] = {grid, block, sharedBytes, stream};
  return 0;
}

extern "C" int cufetchSimPopConfiguration(dim3 *grid, dim3 *block,
                                          size_t *sharedBytes,
                                          cudaStream_t *stream) {
  if (nesting == 0)
    stop("a kernel was called without <<<>>>");
  const Configuration &configuration = configurations[--nesting];
  *grid = configuration.grid;
  *block = configuration.block;
  *sharedBytes = configuration.sharedBytes;
  *stream = configuration.stream;
  return 0;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block,
                             void **args, size_t sharedMem,
                             cudaStream_t handle) {
  return streamCall(handle, [&](Device &device, Stream &stream) {
    Launch launch = {findKernel(func), device.index, grid, block,
                     sharedMem,        args};
    if (!launch.kernel || &device != &activeDevice())
      return cudaErrorInvalidResourceHandle;
    if (const cudaError_t error = check(launch))
      return error;
    const auto arguments = std::make_shared<Arguments>(*launch.kernel, args);
    launch.arguments = arguments->addresses();
    const auto run = [&device, launch, arguments] {
      device.fault = runGrid(launch);
    };
    Capture *capture = findCapture(stream);
    if (capture && capture->isInvalid)
      return cudaErrorStreamCaptureInvalidated;
    if (capture)
      capture->graph.emplace_back(run);
    else
      device.submit(stream, run);
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void *func, cudaFuncCache) {
  return kernelCall(func, [](const KernelEntry &) { return cudaSuccess; });
}

cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr,
                                 int value) {
  return kernelCall(func, [&](const KernelEntry &kernel) {
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize)
      return cudaSuccess;
    if (value < 0 || value > hardware::sharedBytesOnRequest)
      return cudaErrorInvalidValue;
    sharedLimitOf(kernel) = value;
    return cudaSuccess;
  });
}

// A simulated kernel has no registers, and its static memory is not counted.
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attr, const void *func) {
  return kernelCall(func, [&](const KernelEntry &kernel) {
    cudaFuncAttributes seen = {};
    seen.maxThreadsPerBlock = static_cast<int>(mostThreadsOf(kernel));
    seen.maxDynamicSharedSizeBytes = static_cast<int>(sharedLimitOf(kernel));
    return answer(attr, seen);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *numBlocks, const void *func, int blockSize, size_t dynamicSMemSize,
    unsigned) {
  using namespace hardware;
  return kernelCall(func, [&](const KernelEntry &kernel) {
    if (blockSize <= 0)
      return cudaErrorInvalidValue;
    if (uint64_t(blockSize) > mostThreadsOf(kernel) ||
        dynamicSMemSize > sharedLimitOf(kernel))
      return answer(numBlocks, 0);
    const int warps = (blockSize + warpThreads - 1) / warpThreads;
    const int bytes = static_cast<int>(dynamicSMemSize) + reservedSharedBytes;
    return answer(numBlocks, std::min({residentBlocks,
                                       residentThreads / warpThreads / warps,
                                       residentSharedBytes / bytes}));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *numBlocks, const void *func, int blockSize, size_t dynamicSMemSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      numBlocks, func, blockSize, dynamicSMemSize, cudaOccupancyDefault);
}
