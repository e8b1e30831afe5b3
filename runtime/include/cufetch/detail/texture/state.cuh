// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All that the host knows of one texture or surface: its fields, which are per
// process, and its bindings, which are per context. Both forms use it.
#pragma once

#include "binding.cuh"

namespace cufetch {
namespace detail {

/// The fields that a program reads and writes.
struct Settings {
  cudaTextureDesc sampler;
  cudaChannelFormatDesc format;
};

class State {
public:
  /// `symbol` is the address of the program's variable.
  explicit State(const void *symbol) : symbol_(symbol) {
    detail::zero(settings_);
    for (cudaTextureAddressMode &mode : settings_.sampler.addressMode)
      mode = cudaAddressModeClamp;
  }

  const void *symbol() const { return symbol_; }

  /// A slot has no constructor on the host, so each use that knows the
  /// variable's type passes it on. Only the first call counts.
  void declare(cudaChannelFormatDesc (*defaultFormat)(),
               cudaTextureReadMode mode, bool isSurface) {
    const Lock lock(mutex_);
    if (isDeclared_)
      return;
    isDeclared_ = true;
    isSurface_ = isSurface;
    settings_.format = defaultFormat();
    settings_.sampler.readMode = mode;
  }

  /// Null for a texture that kernels receive as a parameter.
  void storeWith(SlotStore store) {
    const Lock lock(mutex_);
    store_ = store;
  }

  /// `position` is a field's offset in `Settings`.
  template <class Value> Value read(size_t position) {
    const Lock lock(mutex_);
    return field<Value>(position);
  }

  template <class Value> void write(size_t position, Value value) {
    const Lock lock(mutex_);
    Value &stored = field<Value>(position);
    if (std::memcmp(static_cast<const void *>(&stored),
                    static_cast<const void *>(&value), sizeof value) == 0)
      return;
    stored = value;
    if (position >= offsetof(Settings, format))
      return;
    ++revision_;
    // No code of ours runs at the launch of a kernel that reads a slot.
    if (store_)
      for (Binding *binding : bindings_)
        republish(*binding);
  }

  /// The format matters only at a bind, so writes to it need not be seen.
  cudaChannelFormatDesc *format() { return &settings_.format; }

  template <class Request> cudaError_t bind(const Request &request) {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    Resource resource;
    cudaError_t error = isDeclared_ ? request.describe(*context, resource)
                                    : cudaErrorInvalidTexture;
    if (!error && !isSurface_)
      error = detail::checkFit(settings_.format, resource.format);
    if (error)
      return cudaPeekAtLastError() == error ? error : detail::refuse(error);

    Binding &binding = bindingIn(*context);
    const Lock contextLock(binding.context().mutex);
    error = binding.context().objects.sweepAfter(ObjectPool::sweepInterval,
                                                 context->handle);
    if (!error)
      error = binding.bind(resource, settings_.sampler);
    if (error)
      return error;
    binding.revision = revision_;
    return store_ ? binding.publish(store_, symbol_) : cudaSuccess;
  }

  cudaError_t unbind() {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    bindingIn(*context).unbind();
    return cudaSuccess;
  }

  cudaError_t alignmentOffset(size_t *offset) {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    const Binding &binding = bindingIn(*context);
    if (!binding.hasOffset())
      return detail::refuse(cudaErrorInvalidTextureBinding);
    if (!offset)
      return detail::refuse(cudaErrorInvalidValue);
    *offset = binding.offset();
    return cudaSuccess;
  }

  /// The handle for a launch.
  unsigned long long object() {
    Context *context = nullptr;
    if (ContextRegistry::instance().current(context))
      return 0;
    const Lock lock(mutex_);
    Binding &binding = bindingIn(*context);
    const Lock contextLock(binding.context().mutex);
    return refresh(binding) ? 0 : binding.lend(settings_.sampler);
  }

private:
  template <class Value> Value &field(size_t position) {
    void *address = reinterpret_cast<char *>(&settings_) + position;
    return *static_cast<Value *>(address);
  }

  Binding &bindingIn(Context &context) {
    // Each shared library may have a registry of its own, so compare the ids.
    for (Binding *binding : bindings_)
      if (binding->context().handle == context.handle) {
        if (binding->context().id != context.id)
          *binding = Binding(context, isSurface_);
        return *binding;
      }
    return *bindings_.add(new Binding(context, isSurface_));
  }

  cudaError_t refresh(Binding &binding) {
    if (binding.revision == revision_)
      return cudaSuccess;
    // A sweep would break a stream capture, so leave it to a bind if one comes.
    Context &context = binding.context();
    cudaError_t error = context.objects.sweepAfter(
        4 * ObjectPool::sweepInterval, context.handle);
    if (!error)
      error = binding.resample(settings_.sampler);
    if (!error)
      binding.revision = revision_;
    return error;
  }

  void republish(Binding &binding) {
    Context &context = binding.context();
    const Lock contextLock(context.mutex);
    if (!binding.isBound() || context.isGone || !context.isAlive() ||
        driver().pushContext(context.handle) != 0)
      return;
    // A failure here is that of a runtime call, so cudaGetLastError has it.
    if (refresh(binding) == cudaSuccess)
      static_cast<void>(binding.publish(store_, symbol_));
    void *popped = nullptr;
    driver().popContext(&popped);
  }

  const void *symbol_;
  /// Taken before any context's mutex.
  Mutex mutex_;
  Settings settings_;
  unsigned long long revision_ = 0;
  bool isDeclared_ = false, isSurface_ = false;
  SlotStore store_ = storeToSymbol;
  List<Binding *> bindings_;
};

/// The storage of a texture variable. A `__constant__` variable has one copy on
/// the host and one on each device, and they hold different things.
union Cell {
  unsigned long long deviceHandle;
  State *hostState;
};

class StateRegistry {
public:
  static StateRegistry &instance() {
    static StateRegistry *const registry = new StateRegistry();
    return *registry;
  }

  /// The state of the variable at `address`, which starts with a `Cell`.
  State &of(const void *address) {
    const Lock lock(mutex_);
    State *&state = static_cast<Cell *>(const_cast<void *>(address))->hostState;
    if (!state) {
      state = new State(address);
      states_.add(state);
    }
    return *state;
  }

  bool knows(const void *address) {
    const Lock lock(mutex_);
    for (const State *state : states_)
      if (state->symbol() == address)
        return true;
    return false;
  }

private:
  Mutex mutex_;
  List<State *> states_;
};

} // namespace detail
} // namespace cufetch
