// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From the program's variable to its state.
#pragma once

#include "state.cuh"

CUFETCH_BEGIN_EXPOSED

/// The storage of a texture variable. A `__constant__` variable has one copy on
/// the host and one on each device, and they hold different things.
union Cell {
  CUFETCH_LOCAL __host__ __device__ constexpr Cell() : deviceHandle(0) {}
  CUFETCH_LOCAL constexpr explicit Cell(const void *origin) : onHost(origin) {}

  unsigned long long deviceHandle;
  /// Null or an Origin at first, and then a State with the lowest bit set.
  const void *onHost;
};

CUFETCH_END_EXPOSED

CUFETCH_BEGIN_DETAIL

class StateRegistry {
public:
  /// The state of the variable at `address`, which starts with a `Cell`.
  static State &of(const void *address);

  /// Makes the state in this library, unless another thread has just done so.
  static State &open(const void *address, const VariableType *type) {
    StateRegistry &registry = instance();
    const Lock lock(registry.mutex_);
    if (State *const known = stateIn(detail::observe(wordAt(address))))
      return *known;
    State *const state = registry.states_.add(new State(address));
    if (type)
      state->declare(*type);
    const void *const marked = reinterpret_cast<const char *>(state) + 1;
    detail::announce(wordAt(address), marked);
    return *state;
  }

  /// Whether `address`, which may be any, is that of a variable of this
  /// library.
  static bool knows(const void *address, bool asSurface) {
    StateRegistry &registry = instance();
    const Lock lock(registry.mutex_);
    for (const State *state : registry.states_)
      if (state->isAt(address, asSurface))
        return true;
    return false;
  }

private:
  static StateRegistry &instance() {
    static StateRegistry *const registry = new StateRegistry();
    return *registry;
  }

  static const void *&wordAt(const void *address) {
    return static_cast<Cell *>(const_cast<void *>(address))->onHost;
  }

  static State *stateIn(const void *word) {
    char *const marked = static_cast<char *>(const_cast<void *>(word));
    return reinterpret_cast<size_t>(word) & 1
               ? reinterpret_cast<State *>(marked - 1)
               : nullptr;
  }

  Mutex mutex_;
  List<State *> states_;
};

/// A slot has no constructor on the host. This constant stands in for it, so
/// that the slot keeps its type and its library whoever uses it first.
struct Origin {
  State &(*open)(const void *address, const VariableType *type);
  VariableType type;
};

template <class Texel, int Shape, cudaTextureReadMode Mode, bool IsSurface>
struct OriginOf {
  static cudaChannelFormatDesc format() {
    return cudaCreateChannelDesc<Texel>();
  }
  static const Origin value;
};
template <class Texel, int Shape, cudaTextureReadMode Mode, bool IsSurface>
const Origin OriginOf<Texel, Shape, Mode, IsSurface>::value = {
    StateRegistry::open, {format, detail::axesOf(Shape), Mode, IsSurface}};

inline State &StateRegistry::of(const void *address) {
  const void *const word = detail::observe(wordAt(address));
  if (State *const state = stateIn(word))
    return *state;
  const Origin *const origin = static_cast<const Origin *>(word);
  return origin ? origin->open(address, &origin->type) : open(address, nullptr);
}

CUFETCH_END_DETAIL

CUFETCH_BEGIN_EXPOSED

/// The owner of fields that overlay the variable's `Cell`.
struct Untyped {
  CUFETCH_LOCAL static State &of(const void *field) {
    return StateRegistry::of(field);
  }
};

/// The size of a TextureReference or SurfaceReference: that of its widest
/// field.
enum : size_t {
  referenceBytes = (sizeof(cudaChannelFormatDesc) + alignof(Cell) - 1) /
                   alignof(Cell) * alignof(Cell)
};

/// The owner of a field that follows those in a variable of known type.
template <class Texel, int Shape, cudaTextureReadMode Mode, bool IsSurface>
struct Typed {
  CUFETCH_LOCAL static State &of(const void *field) {
    return at(static_cast<const char *>(field) - referenceBytes);
  }

  CUFETCH_LOCAL static State &at(const void *variable) {
    State &state = StateRegistry::of(variable);
    state.declare(OriginOf<Texel, Shape, Mode, IsSurface>::value.type);
    return state;
  }

  /// Clang lets a device variable hold no host address, even on the host.
  CUFETCH_LOCAL __host__ __device__ static constexpr Cell firstCell() {
#if defined(__CUDA_ARCH__) || defined(__CUDA__)
    return Cell();
#else
    return Cell(&OriginOf<Texel, Shape, Mode, IsSurface>::value);
#endif
  }
};

CUFETCH_END_EXPOSED
