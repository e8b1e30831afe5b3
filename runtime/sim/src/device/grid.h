// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs a kernel: one block at a time, and each thread up to its next barrier.
#pragma once

#include "../module.h"

#include <cuda_runtime_api.h>

#include <string>

namespace cufetch::sim {

struct Launch {
  const KernelEntry *kernel;
  int device;
  dim3 grid, block;
  size_t sharedBytes;
  void *const *arguments;
};

cudaError_t runGrid(const Launch &launch);

/// Ends the running kernel with an error, as the hardware would. The caller's
/// destructors do not run.
[[noreturn]] void failKernel(cudaError_t error);

int runningDevice();
/// Empty outside a kernel.
std::string describeRunningThread();

} // namespace cufetch::sim
