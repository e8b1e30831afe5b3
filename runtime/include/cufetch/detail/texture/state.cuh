// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All that the host knows of one texture or surface: its fields, which are per
// process, and its bindings, which are per context. Both forms use it.
#pragma once

#include "binding.cuh"

CUFETCH_BEGIN_DETAIL

/// The functions are virtual so that they run in the library that owns the
/// variable, whichever calls them: only its CUDA runtime knows the slot, and
/// only its toolkit the layouts. So keep their order, and add at the end.
/// Failures are the caller's to report, in its own CUDA runtime.
class State {
public:
  /// `symbol` is the address of the program's variable.
  explicit State(const void *symbol) : symbol_(symbol) {
    for (int &mode : settings_.addressMode)
      mode = cudaAddressModeClamp;
  }

  /// Under clang a slot starts as zeros on the host, so each use that knows the
  /// variable's type passes it on. Only the first call counts.
  virtual void declare(const VariableType &type) {
    if (detail::observe(isDeclared_))
      return;
    const Lock lock(mutex_);
    if (isDeclared_)
      return;
    type_ = type;
    if (settings_.format.x == 0)
      settings_.format = type.defaultFormat();
    detail::announce(isDeclared_, true);
  }

  virtual bool isAt(const void *symbol, bool asSurface) const {
    return symbol == symbol_ &&
           (!detail::observe(isDeclared_) || asSurface == type_.isSurface);
  }

  /// Null for a texture that kernels receive as a parameter.
  virtual void storeWith(SlotStore store) {
    const Lock lock(mutex_);
    store_ = store;
  }

  /// `position` is a field's offset in `Settings`.
  virtual void read(size_t position, void *value, size_t size) {
    const Lock lock(mutex_);
    std::memcpy(value, field(position), size);
  }

  virtual cudaError_t write(size_t position, const void *value, size_t size) {
    const Lock lock(mutex_);
    if (std::memcmp(field(position), value, size) == 0)
      return cudaSuccess;
    std::memcpy(field(position), value, size);
    if (position >= offsetof(Settings, format))
      return cudaSuccess;
    ++revision_;
    // No code of ours runs at the launch of a kernel that reads a slot.
    cudaError_t result = cudaSuccess;
    if (store_)
      for (Binding *binding : bindings_)
        if (const cudaError_t error = republish(*binding))
          result = error;
    return result;
  }

  /// The format matters only at a bind, so writes to it need not be seen.
  virtual cudaChannelFormatDesc *format() { return &settings_.format; }

  virtual cudaError_t bind(const LinearRequest &to) { return bindAny(to); }
  virtual cudaError_t bind(const PitchedRequest &to) { return bindAny(to); }
  virtual cudaError_t bind(const ArrayRequest &to) { return bindAny(to); }
  virtual cudaError_t bind(const MipmappedRequest &to) { return bindAny(to); }
  virtual cudaError_t bind(const SurfaceRequest &to) { return bindAny(to); }

  virtual cudaError_t unbind() {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    bindingIn(*context).unbind();
    return cudaSuccess;
  }

  virtual cudaError_t alignmentOffset(size_t *offset) {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    const Binding &binding = bindingIn(*context);
    if (!binding.hasOffset())
      return cudaErrorInvalidTextureBinding;
    if (!offset)
      return cudaErrorInvalidValue;
    *offset = binding.offset();
    return cudaSuccess;
  }

  /// The handle for a launch.
  virtual cudaError_t lend(unsigned long long &handle) {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    Binding &binding = bindingIn(*context);
    const Lock contextLock(context->mutex);
    refresh(binding);
    return binding.lend(handle);
  }

protected:
  ~State() = default;

private:
  void *field(size_t position) {
    return reinterpret_cast<char *>(&settings_) + position;
  }

  template <class Request> cudaError_t bindAny(const Request &request) {
    Context *context = nullptr;
    if (const cudaError_t error = ContextRegistry::instance().current(context))
      return error;
    const Lock lock(mutex_);
    Resource resource;
    cudaError_t error = isDeclared_ ? request.describe(*context, resource)
                                    : cudaErrorInvalidTexture;
    if (!error && !type_.isSurface)
      error = detail::checkFit(settings_.format, resource.format);
    if (error)
      return error;

    Binding &binding = bindingIn(*context);
    const Lock contextLock(context->mutex);
    error = binding.bind(resource, settings_, type_);
    if (error)
      return error;
    binding.revision = revision_;
    return store_ ? binding.publish(store_, symbol_) : cudaSuccess;
  }

  Binding &bindingIn(Context &context) {
    for (Binding *binding : bindings_)
      if (binding->context().handle == context.handle) {
        if (&binding->context() != &context)
          *binding = Binding(context);
        return *binding;
      }
    return *bindings_.add(new Binding(context));
  }

  cudaError_t refresh(Binding &binding) {
    if (binding.revision == revision_)
      return cudaSuccess;
    const cudaError_t error = binding.resample(settings_, type_);
    if (!error)
      binding.revision = revision_;
    return error;
  }

  cudaError_t republish(Binding &binding) {
    Context &context = binding.context();
    const Lock contextLock(context.mutex);
    if (!binding.isBound() || context.isGone || !context.isAlive())
      return cudaSuccess;
    const cudaError_t refreshed = refresh(binding);
    const cudaError_t published = binding.publish(store_, symbol_);
    return refreshed ? refreshed : published;
  }

  const void *symbol_;
  /// Taken before any context's mutex.
  Mutex mutex_;
  Settings settings_ = Settings();
  unsigned long long revision_ = 0;
  bool isDeclared_ = false;
  VariableType type_ = VariableType();
  SlotStore store_ = storeToSymbol;
  List<Binding *> bindings_;
};

CUFETCH_END_DETAIL
