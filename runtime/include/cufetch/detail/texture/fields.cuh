// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The public fields of a texture. Each is an empty proxy that reaches the
// host's state, so that a write after the bind takes effect. `Owner` finds that
// state from the proxy's address.
#pragma once

#include "state.cuh"

namespace cufetch {
namespace detail {

/// The operators of a field of type `Value`, given `Self::get` and `Self::set`.
template <class Self, class Value> class FieldOperators {
public:
  operator Value() const { return self().get(); }
  Value operator+=(Value other) { return self().set(self().get() + other); }
  Value operator-=(Value other) { return self().set(self().get() - other); }
  Value operator*=(Value other) { return self().set(self().get() * other); }
  Value operator/=(Value other) { return self().set(self().get() / other); }
  Value operator|=(Value other) { return self().set(self().get() | other); }
  Value operator&=(Value other) { return self().set(self().get() & other); }
  Value operator^=(Value other) { return self().set(self().get() ^ other); }
  /// A write through a pointer would go unseen.
  void operator&() const = delete;

private:
  friend Self;
  FieldOperators() = default;

  const Self &self() const { return static_cast<const Self &>(*this); }
};

/// A field cannot be copied, so `auto` and `printf` do not take it in silence.
template <class Owner, class Value, size_t Position>
class Field : public FieldOperators<Field<Owner, Value, Position>, Value> {
public:
  Field() = default;
  Field(const Field &) = delete;

  Value get() const { return Owner::of(this).template read<Value>(Position); }
  Value set(Value value) const {
    Owner::of(this).write(Position, value);
    return value;
  }
  Value operator=(Value value) { return set(value); }
  Value operator=(const Field &other) { return set(other.get()); }
};

class AddressMode : public FieldOperators<AddressMode, cudaTextureAddressMode> {
public:
  AddressMode(State &state, size_t position)
      : state_(state), position_(position) {}
  AddressMode(const AddressMode &) = delete;

  cudaTextureAddressMode get() const {
    return state_.read<cudaTextureAddressMode>(position_);
  }
  cudaTextureAddressMode operator=(cudaTextureAddressMode mode) const {
    // There are three axes; a write past them must not reach another field.
    if (position_ < offsetof(Settings, sampler.addressMode) + 3 * sizeof mode)
      state_.write(position_, mode);
    return mode;
  }
  cudaTextureAddressMode operator=(const AddressMode &other) const {
    return *this = other.get();
  }

private:
  State &state_;
  size_t position_;
};

template <class Owner> struct AddressModes {
  AddressMode operator[](size_t axis) const {
    return {Owner::of(this), offsetof(Settings, sampler.addressMode) +
                                 axis * sizeof(cudaTextureAddressMode)};
  }
};

template <class Owner> union FormatField {
  FormatField() = default;
  FormatField(const FormatField &) = delete;

  Field<Owner, int, offsetof(Settings, format.x)> x;
  Field<Owner, int, offsetof(Settings, format.y)> y;
  Field<Owner, int, offsetof(Settings, format.z)> z;
  Field<Owner, int, offsetof(Settings, format.w)> w;
  Field<Owner, cudaChannelFormatKind, offsetof(Settings, format.f)> f;

  cudaChannelFormatDesc &get() const { return *Owner::of(this).format(); }
  operator cudaChannelFormatDesc &() const { return get(); }
  cudaChannelFormatDesc *operator&() const { return &get(); }
  cudaChannelFormatDesc operator=(const cudaChannelFormatDesc &format) {
    Owner::of(this).write(offsetof(Settings, format), format);
    return format;
  }
  cudaChannelFormatDesc operator=(const FormatField &other) {
    return *this = other.get();
  }
};

/// The owner of fields that overlay the variable's `Cell`.
struct Untyped {
  static State &of(const void *field) {
    return StateRegistry::instance().of(field);
  }
};

/// The owner of a field that follows the `Cell` in a variable of known type.
template <class Texel, cudaTextureReadMode Mode, bool IsSurface> struct Typed {
  static State &of(const void *field) {
    return at(static_cast<const char *>(field) - sizeof(Cell));
  }

  static State &at(const void *variable) {
    State &state = Untyped::of(variable);
    state.declare(cudaCreateChannelDesc<Texel>, Mode, IsSurface);
    return state;
  }
};

} // namespace detail
} // namespace cufetch
