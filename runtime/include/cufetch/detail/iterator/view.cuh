// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A range of items as a linear texture: how it is bound, and how it is read.
#pragma once

#include "../load/access.cuh"
#include "../texture/errors.cuh"
#include "lease.cuh"
#include "texel.cuh"

CUFETCH_BEGIN_DETAIL

/// The bytes from `pointer` to the end of its allocation, or 0 if it is in
/// none.
inline size_t bytesLeft(const void *pointer) {
  // Unlike cuMemGetAddressRange, these span all the mappings of a growing pool.
  const int rangeStartAttribute = 11, rangeSizeAttribute = 12;
  const unsigned long long address = reinterpret_cast<size_t>(pointer);
  unsigned long long start = 0;
  size_t size = 0;
  const bool isKnown =
      (driver().getPointerAttribute(&start, rangeStartAttribute, address) ==
           0 &&
       driver().getPointerAttribute(&size, rangeSizeAttribute, address) == 0) ||
      driver().getAddressRange(&start, &size, address) == 0;
  return isKnown ? static_cast<size_t>(start + size - address) : 0;
}

inline bool isHostReadable(const void *pointer) {
  const int hostPointerAttribute = 4;
  void *onHost = nullptr;
  return driver().getPointerAttribute(static_cast<void *>(&onHost),
                                      hostPointerAttribute,
                                      reinterpret_cast<size_t>(pointer)) == 0 &&
         onHost == pointer;
}

/// A library would export std::swap, and so could bind to another's.
template <class Plain> void exchange(Plain &left, Plain &right) {
  const Plain before = left;
  left = right;
  right = before;
}

CUFETCH_END_DETAIL

CUFETCH_BEGIN_EXPOSED

/// What to do with a size that runs past the allocation.
enum class Excess { refused, dropped };

/// A position in a bound range.
template <typename T> struct TextureView {
  CUFETCH_LOCAL TextureView() = default;

  const T *item = nullptr;
  const T *end = nullptr;
  Lease lease = Lease();
  /// The address from which items lie past the widest texture.
  size_t overflow = ~size_t{0};
  /// Counted from the aligned address below the range.
  unsigned texel = 0;
  bool isOnHost = false;

  /// Changes nothing on failure.
  CUFETCH_LOCAL cudaError_t bind(const void *pointer, size_t wanted,
                                 Excess excess) {
    TextureView view;
    view.item = view.end = static_cast<const T *>(pointer);
    if (wanted != 0)
      if (const cudaError_t error = view.open(wanted, excess))
        return detail::report(error);
    *this = view;
    return cudaSuccess;
  }

  CUFETCH_LOCAL void unbind() {
    if (lease.lender)
      static_cast<LeaseRegistry *>(lease.lender)->release(lease.ticket);
    *this = TextureView();
  }

  CUFETCH_INLINE void advance(std::ptrdiff_t distance) {
    item += distance;
    texel += static_cast<unsigned>(distance) * texelsPerItem;
  }

  CUFETCH_INLINE T read() const {
    Words<sizeof(T)> words = {};
#ifdef __CUDA_ARCH__
    const char *address = reinterpret_cast<const char *>(item);
    CUFETCH_UNROLL
    for (int i = 0; i < texelsPerItem; ++i) {
      const int offset = i * texelBytes;
      Words<texelBytes> part;
      assignWords(part.at, toWords(tex1Dfetch<Fetched>(
                               lease.object, static_cast<int>(texel + i))));
      replaceIf(reinterpret_cast<size_t>(item) >= overflow, part,
                address + offset);
      words.insert(offset, part);
    }
#else
    if (item < end && isOnHost)
      words = toWords(*item);
    else if (item < end) // A failure shows in cudaGetLastError.
      static_cast<void>(
          cudaMemcpy(words.at, item, sizeof(T), cudaMemcpyDeviceToHost));
#endif
    return fromWords<T>(words);
  }

private:
  // Any T lies a whole number of such texels from any aligned address.
  static constexpr int texelBytes = WidestAccess<alignof(T)>::value;
  static constexpr int texelsPerItem = sizeof(T) / texelBytes;
  using Texel = typename MachineWord<texelBytes>::Type;
  // A small texel arrives as a word, and narrowing it costs an instruction.
  using Fetched = typename MachineWord<sizeof(Words<texelBytes>)>::Type;

  CUFETCH_LOCAL cudaError_t open(size_t wanted, Excess excess) {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const size_t left = bytesLeft(item) / sizeof(T);
    if (left == 0 || misalignment(item, texelBytes) != 0 ||
        (wanted > left && excess == Excess::refused))
      return cudaErrorInvalidValue;
    const size_t count = wanted < left ? wanted : left;
    end = item + count;
    isOnHost = isHostReadable(item);

    const size_t skipped = reinterpret_cast<size_t>(item) % context->alignment;
    texel = static_cast<unsigned>(skipped / texelBytes);
    Recipe recipe;
    detail::zero(recipe);
    recipe.resource.resType = cudaResourceTypeLinear;
    auto &linear = recipe.resource.res.linear;
    linear.devPtr =
        const_cast<char *>(reinterpret_cast<const char *>(item)) - skipped;
    linear.desc = cudaCreateChannelDesc<Texel>();

    size_t widest = 0;
    if (const cudaError_t error = cudaDeviceGetTexture1DLinearMaxWidth(
            &widest, &linear.desc, context->device))
      return error;
    widest = widest < INT_MAX ? widest : INT_MAX;
    const size_t fitting = (widest - texel) / texelsPerItem;
    if (count > fitting)
      overflow = reinterpret_cast<size_t>(item + fitting);
    linear.sizeInBytes =
        skipped + (count < fitting ? count : fitting) * sizeof(T);
    return LeaseRegistry::instance().acquire(*context, recipe, lease);
  }
};

CUFETCH_END_EXPOSED
