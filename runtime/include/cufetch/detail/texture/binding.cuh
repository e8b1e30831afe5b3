// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One texture's binding in one context. Callers hold the context's mutex.
#pragma once

#include "resource.cuh"

namespace cufetch {
namespace detail {

/// What a slot holds while its sampler settings are impossible. A fetch through
/// it is an illegal address, where a null handle would read zeros.
enum : unsigned long long { poisonedHandle = ~0ULL };

/// Settings that a bind accepts and a launch does not.
inline bool isUsable(const cudaTextureDesc &sampler,
                     const cudaChannelFormatDesc &format) {
  if (!detail::isInteger(format))
    return true;
  return sampler.readMode == cudaReadModeElementType
             ? sampler.filterMode != cudaFilterModeLinear
             : format.x <= 16;
}

class Binding {
public:
  Binding(Context &owner, bool isSurface)
      : context_(&owner), isSurface_(isSurface) {}

  Context &context() const { return *context_; }
  bool isBound() const { return isBound_; }
  bool hasOffset() const {
    return isBound_ && !detail::isArray(resource_.description);
  }
  size_t offset() const { return resource_.offset; }
  void unbind() { isBound_ = false; }

  /// On failure the earlier binding stands.
  cudaError_t bind(const Resource &resource, const cudaTextureDesc &sampler) {
    if (const cudaError_t error = adopt(resource, sampler))
      return error;
    std::memcpy(static_cast<void *>(&resource_), &resource, sizeof resource);
    isBound_ = true;
    return cudaSuccess;
  }

  /// Brings the object up to date with sampler fields written since the bind.
  cudaError_t resample(const cudaTextureDesc &sampler) {
    if (isBound_ && detail::isArray(resource_.description) && !isArrayAlive())
      isBound_ = false;
    return isBound_ ? adopt(resource_, sampler) : cudaSuccess;
  }

  /// The handle for a launch by this thread. It stays valid until the thread
  /// asks again, whatever other threads bind meanwhile.
  unsigned long long lend(const cudaTextureDesc &sampler) {
    if (!isBound_)
      return 0;
    if (!isUsable_) {
      // The failure of this call is what cudaGetLastError will report.
      cudaTextureObject_t none = 0;
      if (cudaCreateTextureObject(&none, &resource_.description, &sampler,
                                  nullptr) == cudaSuccess) {
        static_cast<void>(cudaDestroyTextureObject(none));
        detail::refuse(cudaErrorInvalidValue);
      }
      return 0;
    }
    hold(loanOfThisThread(), object_);
    return object_->handle;
  }

  /// Writes the handle to the slot, unless it is there already.
  cudaError_t publish(SlotStore store, const void *symbol) {
    if (!isBound_)
      return cudaSuccess;
    Object *const wanted = isUsable_ ? object_ : nullptr;
    if (hasPublished_ && wanted == published_)
      return cudaSuccess;
    const unsigned long long handle =
        wanted ? wanted->handle
               : static_cast<unsigned long long>(poisonedHandle);
    symbol_.onHost = symbol;
    if (const cudaError_t error =
            context_->slots.write(context_->handle, store, symbol_, handle))
      return error;
    hold(published_, wanted);
    hasPublished_ = true;
    return cudaSuccess;
  }

  /// The sampler settings that the object was made for.
  unsigned long long revision = 0;

private:
  struct Loan {
    const void *thread;
    Object *object;
  };

  cudaError_t adopt(const Resource &resource, const cudaTextureDesc &sampler) {
    const bool usable =
        isSurface_ || detail::isUsable(sampler, resource.format);
    Recipe recipe;
    detail::zero(recipe);
    std::memcpy(&recipe.resource, &resource.description,
                sizeof recipe.resource);
    // Unusable settings may yet be corrected. An object with plain ones checks
    // the resource now, and tells later whether an array is still there.
    if (usable)
      std::memcpy(&recipe.sampler, &sampler, sizeof sampler);
    else
      recipe.sampler.normalizedCoords = sampler.normalizedCoords;
    Object *object = nullptr;
    if (const cudaError_t error =
            context_->objects.obtain(recipe, isSurface_, object))
      return error;
    hold(object_, object);
    isUsable_ = usable;
    return cudaSuccess;
  }

  /// Any call that takes a freed array crashes, so ask its object.
  bool isArrayAlive() const {
    struct {
      int type;
      void *array;
      char rest[256];
    } seen = {};
    return isSurface_ ||
           (driver().getTextureResource(&seen, object_->handle) == 0 &&
            seen.array != nullptr);
  }

  Object *&loanOfThisThread() {
    static thread_local char identity;
    for (Loan &loan : loans_)
      if (loan.thread == &identity)
        return loan.object;
    return loans_.add(Loan{&identity, nullptr}).object;
  }

  Context *context_;
  bool isSurface_;
  Resource resource_;
  Symbol symbol_ = Symbol();
  bool isBound_ = false, isUsable_ = false, hasPublished_ = false;
  Object *object_ = nullptr, *published_ = nullptr;
  List<Loan> loans_;
};

} // namespace detail
} // namespace cufetch
