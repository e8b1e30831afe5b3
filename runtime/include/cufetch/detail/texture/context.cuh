// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the runtime keeps for each CUDA context. None of it is destroyed at
// exit, because programs unbind from the destructors of globals.
#pragma once

#include "green_contexts.cuh"
#include "object_pool.cuh"
#include "slot_writer.cuh"

CUFETCH_BEGIN_DETAIL

struct Context {
  /// A reset keeps the handle and changes the id.
  void *handle = nullptr;
  unsigned long long id = 0;
  int device = 0;
  size_t alignment = 0, pitchAlignment = 0;
  /// Drivers before 12.0 have no context ids. There, the id is that of this
  /// allocation, which a reset frees.
  void *sentinel = nullptr;

  /// Guards what follows, and the holder counts of the objects.
  Mutex mutex;
  bool isGone = false;
  ObjectPool objects;
  SlotWriter slots;

  bool isAlive() const {
    unsigned long long now = 0;
    return readId(now) && now == id;
  }

  bool readId(unsigned long long &value) const {
    const int bufferIdAttribute = 7;
    return (driver().getContextId
                ? driver().getContextId(handle, &value)
                : driver().getPointerAttribute(
                      &value, bufferIdAttribute,
                      reinterpret_cast<size_t>(sentinel))) == 0;
  }
};

class ContextRegistry {
public:
  static ContextRegistry &instance() {
    static ContextRegistry *const registry = new ContextRegistry();
    return *registry;
  }

  /// The calling thread's context, which is started if need be.
  cudaError_t current(Context *&context) {
    // Each bind and launch asks. No id is used twice, so it tells enough.
    static thread_local unsigned long long lastId;
    static thread_local Context *last;
    unsigned long long id = 0;
    const bool hasId =
        driver().getContextId && driver().getContextId(nullptr, &id) == 0;
    if (hasId && last && id == lastId) {
      context = last;
      return cudaSuccess;
    }
    const cudaError_t error = lookUpCurrent(context);
    last = hasId && !error ? context : nullptr;
    lastId = id;
    return error;
  }

private:
  cudaError_t lookUpCurrent(Context *&context) {
    if (driver().status)
      return driver().status;
    const Lock lock(mutex_);
    context = find(currentHandle());
    if (context)
      return cudaSuccess;
    const GuestScope scope;
    int device = 0;
    cudaError_t error = cudaFree(nullptr);
    if (!error)
      error = cudaGetDevice(&device);
    if (!error && !find(currentHandle()))
      error = greens_.noteCurrent(device);
    if (error)
      return error;
    context = find(currentHandle());
    return context ? cudaSuccess : add(currentHandle(), device, context);
  }

  void *currentHandle() const {
    void *handle = nullptr;
    driver().getCurrentContext(&handle);
    return greens_.primaryOf(handle);
  }

  Context *find(void *handle) {
    for (size_t i = 0; i < alive_.size(); ++i) {
      Context *context = alive_[i];
      if (context->handle != handle)
        continue;
      if (context->isAlive())
        return context;
      const Lock lock(context->mutex);
      context->isGone = true;
      context->objects.forget();
      gone_.add(context);
      alive_.removeAt(i);
      break;
    }
    return nullptr;
  }

  cudaError_t add(void *handle, int device, Context *&context) {
    int alignment = 0, pitchAlignment = 0;
    void *sentinel = nullptr;
    cudaError_t error =
        cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, device);
    if (!error)
      error = cudaDeviceGetAttribute(&pitchAlignment,
                                     cudaDevAttrTexturePitchAlignment, device);
    if (!error && !driver().getContextId)
      error = cudaMalloc(&sentinel, 1);
    if (error)
      return error;
    context = new Context();
    context->handle = handle;
    context->device = device;
    context->alignment = static_cast<size_t>(alignment);
    context->pitchAlignment = static_cast<size_t>(pitchAlignment);
    context->sentinel = sentinel;
    context->readId(context->id);
    alive_.add(context);
    return cudaSuccess;
  }

  Mutex mutex_;
  /// Bindings may still point to a context that is gone.
  List<Context *> alive_, gone_;
  GreenContexts greens_;
};

CUFETCH_END_DETAIL
