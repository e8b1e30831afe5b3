// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The texture and surface objects of one context. The pool shares equal ones,
// and destroys unused ones only after the work that could read them has ended.
#pragma once

#include "guest_scope.cuh"
#include "list.cuh"

CUFETCH_BEGIN_DETAIL

/// Compared and hashed as bytes, so start it with `zero`.
struct Recipe {
  cudaResourceDesc resource;
  cudaTextureDesc sampler;
};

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
  enum : size_t { sweepInterval = 2048 };

  cudaError_t obtain(void *context, const Recipe &recipe, bool isSurface,
                     Object *&object) {
    // An array's handle may have been freed and reused, so it is never shared.
    Object **bucket =
        detail::isArray(recipe.resource) ? nullptr : bucketOf(recipe);
    for (object = bucket ? *bucket : nullptr; object;
         object = object->nextInBucket)
      if (isSame(object->recipe, recipe))
        return cudaSuccess;

    const GuestScope scope(context);
    if (madeSinceSweep_ >= sweepInterval)
      if (const cudaError_t error = sweep(scope))
        return error;
    unsigned long long handle = 0;
    if (const cudaError_t error =
            isSurface ? cudaCreateSurfaceObject(&handle, &recipe.resource)
                      : cudaCreateTextureObject(&handle, &recipe.resource,
                                                &recipe.sampler, nullptr))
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

  /// For a context that is gone, and took its objects along.
  void forget() {
    for (Object *object : live_)
      delete object;
    *this = ObjectPool();
  }

  size_t size() const { return live_.size(); }

private:
  /// Destroys what nothing holds.
  cudaError_t sweep(const GuestScope &scope) {
    if (const cudaError_t error = scope.waitForDevice())
      return error;
    List<Object *> held;
    for (Object *&bucket : buckets_)
      bucket = nullptr;
    for (Object *object : live_)
      if (object->holders)
        link(held.add(object));
      else
        destroy(object);
    live_ = static_cast<List<Object *> &&>(held);
    madeSinceSweep_ = 0;
    return cudaSuccess;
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

  List<Object *> live_, buckets_;
  size_t madeSinceSweep_ = 0;
};

CUFETCH_END_DETAIL
