// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "memory.h"
#include "hardware.h"
#include "lasting.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>

namespace cufetch::sim {
namespace {

/// New memory is not zero, but a huge pool is left untouched.
constexpr size_t soiledBytes = 16 << 20;
constexpr size_t rememberedFrees = 4096;

struct Heap {
  std::map<const void *, Allocation, std::greater<>> live;
  std::deque<Allocation> freed;
  unsigned long long made = 0;

  void add(void *start, size_t size, MemoryKind kind, int device) {
    live[start] = {static_cast<char *>(start), size, kind, device, ++made};
  }
};

} // namespace

bool Allocation::holds(const void *address, size_t bytes) const {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
  return offset < size && bytes <= size - offset;
}

char *allocate(size_t size, MemoryKind kind, int device) {
  void *start = nullptr;
  if (size > hardware::memoryBytes ||
      posix_memalign(&start, hardware::textureAlignment, size) != 0)
    return nullptr;
  std::memset(start, 0xCD, std::min(size, soiledBytes));
  lasting<Heap>().add(start, size, kind, device);
  return static_cast<char *>(start);
}

void registerMemory(void *start, size_t size, int device) {
  lasting<Heap>().add(start, size, MemoryKind::Registered, device);
}

void release(const Allocation &allocation) {
  Heap &heap = lasting<Heap>();
  const Allocation gone = allocation;
  heap.live.erase(gone.start);
  if (heap.freed.size() == rememberedFrees)
    heap.freed.pop_front();
  heap.freed.push_back(gone);
  if (gone.kind != MemoryKind::Registered)
    std::free(gone.start);
}

void freeMemoryOf(int device) {
  auto &live = lasting<Heap>().live;
  for (auto next = live.begin(); next != live.end();)
    if (const Allocation &allocation = next++->second;
        allocation.device == device)
      release(allocation);
}

size_t bytesInUse(int device) {
  size_t bytes = 0;
  for (const auto &[start, allocation] : lasting<Heap>().live)
    if (allocation.device == device && !allocation.isOnHost())
      bytes += allocation.size;
  return bytes;
}

const Allocation *findAllocation(const void *address) {
  const auto &live = lasting<Heap>().live;
  const auto below = live.lower_bound(address);
  return below != live.end() && below->second.holds(address, 1) ? &below->second
                                                                : nullptr;
}

bool wasFreed(const void *address) {
  const auto &freed = lasting<Heap>().freed;
  return std::any_of(freed.begin(), freed.end(), [&](const Allocation &gone) {
    return gone.holds(address, 1);
  });
}

} // namespace cufetch::sim
