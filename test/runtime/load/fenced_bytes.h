// Random bytes at a chosen alignment, whose neighbours must not be touched.
#pragma once

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define EXPECT(condition)                                                      \
  if (!(condition)) {                                                          \
    std::fprintf(stderr, "%s:%d: failed in %s\n", __FILE__, __LINE__,          \
                 __PRETTY_FUNCTION__);                                         \
    std::exit(1);                                                              \
  }

template <typename T> bool hasBytes(const T &item, const char *bytes) {
  return std::equal(bytes, bytes + sizeof(T),
                    reinterpret_cast<const char *>(&item));
}

class FencedBytes {
public:
  /// The bytes start `offset` past a multiple of 64.
  FencedBytes(size_t size, size_t offset)
      : storage(size + offset + 192, fence), size(size) {
    static std::minstd_rand random(std::random_device{}());
    start =
        128 - reinterpret_cast<std::uintptr_t>(storage.data()) % 64 + offset;
    for (size_t i = 0; i < size; ++i)
      data()[i] = static_cast<char>(random() >> 8);
    // The sanitizer is exact behind the range. Before it, it is to eight bytes.
    ASAN_POISON_MEMORY_REGION(storage.data(), start);
    ASAN_POISON_MEMORY_REGION(data() + size, storage.size() - start - size);
  }
  FencedBytes(const FencedBytes &) = delete;
  ~FencedBytes() {
    ASAN_UNPOISON_MEMORY_REGION(storage.data(), storage.size());
  }

  char *data() { return storage.data() + start; }

  bool isFenceIntact() {
    ASAN_UNPOISON_MEMORY_REGION(storage.data(), storage.size());
    for (size_t i = 0; i < storage.size(); ++i)
      if ((i < start || i >= start + size) && storage[i] != fence)
        return false;
    return true;
  }

private:
  enum : char { fence = 0x5a };
  std::vector<char> storage;
  size_t size, start;
};
