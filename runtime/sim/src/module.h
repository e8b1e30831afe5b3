// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The kernels and device variables of the program. tool/sim writes a
// ModuleTable for each CUDA file, and a constructor that registers it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cufetch::sim {

struct KernelEntry {
  const char *name;
  /// Takes the address of each argument.
  void (*run)(void *const *arguments);
  const uint64_t *parameterSizes;
  uint64_t parameterCount;
  /// From `__launch_bounds__`, or 0.
  uint64_t mostThreads;
};

struct VariableEntry {
  const char *name;
  /// The initial value. Its address stands for the variable in device code.
  const char *image;
  uint64_t size;
};

struct ModuleTable {
  const KernelEntry *kernels;
  uint64_t kernelCount;
  const VariableEntry *variables;
  uint64_t variableCount;
};

/// These take the address that host code knows, and give null for any other.
const KernelEntry *findKernel(const void *stub);
const VariableEntry *findVariable(const void *shadow);

/// Each device has a copy of its own, made on first use.
char *variableOn(int device, const char *image);
void unloadVariablesOf(int device);

} // namespace cufetch::sim
