// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One texture's binding in one context. Callers hold the context's mutex.
#pragma once

#include "resource.cuh"
#include "sampler.cuh"

CUFETCH_BEGIN_DETAIL

/// What a slot holds while its sampler settings are impossible. A fetch through
/// it is an illegal address, where a null handle would read zeros.
enum : unsigned long long { poisonedHandle = ~0ULL };

class Binding {
public:
  explicit Binding(Context &owner) : context_(&owner) {}

  Context &context() const { return *context_; }
  bool isBound() const { return isBound_; }
  bool hasOffset() const {
    return isBound_ && !detail::isArray(resource_.description);
  }
  size_t offset() const { return resource_.offset; }
  void unbind() { isBound_ = false; }

  /// On failure the earlier binding stands.
  cudaError_t bind(const Resource &resource, const Settings &settings,
                   const VariableType &type) {
    if (const cudaError_t error = adopt(resource, settings, type))
      return error;
    std::memcpy(static_cast<void *>(&resource_), &resource, sizeof resource);
    isBound_ = true;
    return cudaSuccess;
  }

  /// Brings the object up to date with sampler fields written since the bind.
  cudaError_t resample(const Settings &settings, const VariableType &type) {
    if (isBound_ && detail::isArray(resource_.description) && !isArrayAlive())
      isBound_ = false;
    const cudaError_t error =
        isBound_ ? adopt(resource_, settings, type) : cudaSuccess;
    // No launch may go on with the old settings.
    if (error)
      launchError_ = error;
    return error;
  }

  /// The handle for a launch by this thread. It stays valid until the thread
  /// asks again, whatever other threads bind meanwhile.
  cudaError_t lend(unsigned long long &handle) {
    if (!isBound_)
      return cudaSuccess;
    if (launchError_)
      return launchError_;
    hold(loanOfThisThread(), object_);
    handle = object_->handle;
    return cudaSuccess;
  }

  /// Writes the handle to the slot, unless it is there already.
  cudaError_t publish(SlotStore store, const void *symbol) {
    if (!isBound_)
      return cudaSuccess;
    Object *const wanted = launchError_ ? nullptr : object_;
    if (hasPublished_ && wanted == published_)
      return cudaSuccess;
    const unsigned long long handle =
        wanted ? wanted->handle
               : static_cast<unsigned long long>(poisonedHandle);
    symbol_.onHost = symbol;
    if (const cudaError_t error = context_->slots.write(
            context_->handle, store, symbol_, handle, !hasPublished_))
      return error;
    hold(published_, wanted);
    hasPublished_ = true;
    return context_->slots.takeLostCapture() ? cudaErrorStreamCaptureUnsupported
                                             : cudaSuccess;
  }

  /// The sampler settings that the object was made for.
  unsigned long long revision = 0;

private:
  struct Loan {
    const void *thread;
    Object *object;
  };

  cudaError_t adopt(const Resource &resource, const Settings &settings,
                    const VariableType &type) {
    Recipe recipe;
    detail::zero(recipe);
    std::memcpy(&recipe.resource, &resource.description,
                sizeof recipe.resource);
    // Unusable settings may yet be corrected. An object with plain ones checks
    // the resource now, and tells later whether an array is still there.
    const cudaError_t refusal =
        type.isSurface ? cudaSuccess
                       : detail::describeSampler(
                             settings, type, resource.format, recipe.sampler);
    Object *object = nullptr;
    if (const cudaError_t error = context_->objects.obtain(
            context_->handle, recipe, type.isSurface, object))
      return error;
    hold(object_, object);
    launchError_ = refusal;
    return cudaSuccess;
  }

  /// Any call that takes a freed array crashes, so ask its object.
  bool isArrayAlive() const {
    struct {
      int type;
      void *array;
      char rest[256];
    } seen = {};
    const GuestScope scope(context_->handle);
    return object_->isSurface ||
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
  Resource resource_;
  Symbol symbol_ = Symbol();
  bool isBound_ = false, hasPublished_ = false;
  /// Why no kernel may read the binding with the present settings.
  cudaError_t launchError_ = cudaSuccess;
  Object *object_ = nullptr, *published_ = nullptr;
  List<Loan> loans_;
};

CUFETCH_END_DETAIL
