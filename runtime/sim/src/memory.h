// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The linear memory that the devices know. All of it is host memory.
#pragma once

#include <cstddef>

namespace cufetch::sim {

enum class MemoryKind { Device, Variable, Managed, Pinned, Registered };

struct Allocation {
  char *start;
  size_t size;
  MemoryKind kind;
  int device;
  unsigned long long id;

  bool isOnHost() const {
    return kind == MemoryKind::Pinned || kind == MemoryKind::Registered;
  }
  bool holds(const void *address, size_t bytes) const;
};

/// Null if there is not enough memory.
char *allocate(size_t size, MemoryKind kind, int device);
void registerMemory(void *start, size_t size, int device);
void release(const Allocation &allocation);
void freeMemoryOf(int device);
size_t bytesInUse(int device);

/// The allocation that `address` lies in, or null.
const Allocation *findAllocation(const void *address);
/// Whether `address` lay in one of the allocations that were freed last.
bool wasFreed(const void *address);

} // namespace cufetch::sim
