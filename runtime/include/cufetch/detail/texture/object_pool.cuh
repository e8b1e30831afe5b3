// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The texture and surface objects of one context. The pool shares equal ones,
// and destroys unused ones only after the work that could read them has ended.
#pragma once

#include "containers.cuh"
#include "driver.cuh"

namespace cufetch {
namespace detail {

/// Compared and hashed as bytes, so start it with `zero`.
struct Recipe {
  cudaResourceDesc resource;
  cudaTextureDesc sampler;
};

template <class Plain> void zero(Plain &value) {
  std::memset(static_cast<void *>(&value), 0, sizeof value);
}

inline bool isArray(const cudaResourceDesc &resource) {
  return resource.resType == cudaResourceTypeArray ||
         resource.resType == cudaResourceTypeMipmappedArray;
}

struct Object {
  Recipe recipe;
  unsigned long long handle;
  bool isSurface;
  /// Bindings and threads that may still hand it to a launch.
  unsigned holders;
  Object *nextInBucket;
};

/// Moves a hold from the object in `holder` to `object`; either may be null.
inline void hold(Object *&holder, Object *object) {
  if (object)
    ++object->holders;
  if (holder)
    --holder->holders;
  holder = object;
}

class ObjectPool {
public:
  /// How many objects are made between two sweeps.
  enum : size_t { sweepInterval = 1024 };

  cudaError_t obtain(const Recipe &recipe, bool isSurface, Object *&object) {
    // An array's handle may have been freed and reused, so it is never shared.
    Object **bucket =
        detail::isArray(recipe.resource) ? nullptr : bucketOf(recipe);
    for (object = bucket ? *bucket : nullptr; object;
         object = object->nextInBucket)
      if (isSame(object->recipe, recipe))
        return cudaSuccess;

    unsigned long long handle = 0;
    if (const cudaError_t error = create(recipe, isSurface, handle))
      return error;
    object = new Object();
    std::memcpy(&object->recipe, &recipe, sizeof recipe);
    object->handle = handle;
    object->isSurface = isSurface;
    live_.add(object);
    link(object);
    ++madeSinceSweep_;
    return cudaSuccess;
  }

  /// Destroys what the last sweep retired, and retires what nothing holds.
  cudaError_t sweepAfter(size_t made, void *context) {
    if (madeSinceSweep_ < made)
      return cudaSuccess;
    const cudaError_t error =
        isFenced_
            ? cudaEventSynchronize(fence_)
            : (retired_.size() == 0 ? cudaSuccess : cudaDeviceSynchronize());
    if (error)
      return error;
    for (Object *object : retired_)
      destroy(object);
    retired_.clear();

    List<Object *> held;
    for (Object *&bucket : buckets_)
      bucket = nullptr;
    for (Object *object : live_) {
      (object->holders ? held : retired_).add(object);
      if (object->holders)
        link(object);
    }
    live_ = static_cast<List<Object *> &&>(held);
    madeSinceSweep_ = 0;

    isFenced_ =
        driver().recordContextEvent &&
        (fence_ || cudaEventCreateWithFlags(&fence_, cudaEventDisableTiming) ==
                       cudaSuccess) &&
        driver().recordContextEvent(context, fence_) == 0;
    return cudaSuccess;
  }

  /// For a context that is gone, and took its objects along.
  void forget() {
    for (Object *object : live_)
      delete object;
    for (Object *object : retired_)
      delete object;
    *this = ObjectPool();
  }

  size_t size() const { return live_.size() + retired_.size(); }

private:
  static cudaError_t create(const Recipe &recipe, bool isSurface,
                            unsigned long long &handle) {
    // Creation is harmless to a stream capture, but must be declared so.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode));
    const cudaError_t error =
        isSurface ? cudaCreateSurfaceObject(&handle, &recipe.resource)
                  : cudaCreateTextureObject(&handle, &recipe.resource,
                                            &recipe.sampler, nullptr);
    static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode));
    return error;
  }

  static void destroy(Object *object) {
    static_cast<void>(object->isSurface
                          ? cudaDestroySurfaceObject(object->handle)
                          : cudaDestroyTextureObject(object->handle));
    delete object;
  }

  static bool isSame(const Recipe &left, const Recipe &right) {
    return std::memcmp(static_cast<const void *>(&left),
                       static_cast<const void *>(&right), sizeof left) == 0;
  }

  Object **bucketOf(const Recipe &recipe) {
    while (buckets_.size() < sweepInterval)
      buckets_.add(nullptr);
    // Both kinds of linear memory start with their pointer.
    const unsigned long long address =
        reinterpret_cast<size_t>(recipe.resource.res.linear.devPtr);
    const unsigned long long mixed =
        (address + recipe.resource.res.linear.sizeInBytes) *
        0x9e3779b97f4a7c15ULL;
    return &buckets_[static_cast<size_t>(mixed >> 40) % sweepInterval];
  }

  void link(Object *object) {
    if (detail::isArray(object->recipe.resource))
      return;
    Object **bucket = bucketOf(object->recipe);
    object->nextInBucket = *bucket;
    *bucket = object;
  }

  List<Object *> live_, retired_, buckets_;
  size_t madeSinceSweep_ = 0;
  /// When set, `fence_` follows all the work that may read `retired_`.
  bool isFenced_ = false;
  cudaEvent_t fence_ = nullptr;
};

} // namespace detail
} // namespace cufetch
