// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The public fields of a texture. Each is a proxy that reaches the host's
// state, so that a write after the bind takes effect. `Owner` finds that state
// from the proxy's address. A proxy holds nothing, but has the size of its
// field, because programs count and copy with `sizeof`.
#pragma once

#include "errors.cuh"
#include "variable.cuh"

CUFETCH_BEGIN_DETAIL

template <class Value> Value readField(State &state, size_t position) {
  Value value;
  state.read(position, &value, sizeof value);
  return value;
}

template <class Value>
Value writeField(State &state, size_t position, Value value) {
  detail::report(state.write(position, &value, sizeof value));
  return value;
}

template <bool> struct OnlyIf {};
template <> struct OnlyIf<true> {
  typedef int Holds;
};

CUFETCH_END_DETAIL

CUFETCH_BEGIN_EXPOSED

/// The operators of a field of type `Value`, given `Self::get` and `Self::set`.
template <class Self, class Value> class FieldOperators {
public:
  CUFETCH_LOCAL operator Value() const { return self().get(); }

  /// For a cast to the program's own enumeration.
  template <class Other, typename OnlyIf<__is_enum(Other)>::Holds = 0>
  CUFETCH_LOCAL explicit operator Other() const {
    return static_cast<Other>(self().get());
  }

#define CUFETCH_ASSIGNMENT(name)                                               \
  template <class Other>                                                       \
  CUFETCH_LOCAL Value operator name(const Other &other) {                      \
    Value value = self().get();                                                \
    return self().set(value name other);                                       \
  }
  CUFETCH_ASSIGNMENT(+=)
  CUFETCH_ASSIGNMENT(-=)
  CUFETCH_ASSIGNMENT(*=)
  CUFETCH_ASSIGNMENT(/=)
  CUFETCH_ASSIGNMENT(%=)
  CUFETCH_ASSIGNMENT(|=)
  CUFETCH_ASSIGNMENT(&=)
  CUFETCH_ASSIGNMENT(^=)
  CUFETCH_ASSIGNMENT(<<=)
  CUFETCH_ASSIGNMENT(>>=)
#undef CUFETCH_ASSIGNMENT

  CUFETCH_LOCAL Value operator++() { return self().set(self().get() + 1); }
  CUFETCH_LOCAL Value operator--() { return self().set(self().get() - 1); }
  CUFETCH_LOCAL Value operator++(int) {
    const Value before = self().get();
    ++*this;
    return before;
  }
  CUFETCH_LOCAL Value operator--(int) {
    const Value before = self().get();
    --*this;
    return before;
  }

  /// A write through a pointer would go unseen.
  void operator&() const = delete;

protected:
  char room_[sizeof(Value)];

private:
  friend Self;
  FieldOperators() = default;

  CUFETCH_LOCAL const Self &self() const {
    return static_cast<const Self &>(*this);
  }
};

/// A field cannot be copied, so `auto` and `printf` do not take it in silence.
template <class Owner, class Value, size_t Position>
class Field : public FieldOperators<Field<Owner, Value, Position>, Value> {
public:
  Field() = default;
  Field(const Field &) = delete;

  CUFETCH_LOCAL Value get() const {
    return detail::readField<Value>(Owner::of(this), Position);
  }
  CUFETCH_LOCAL Value set(Value value) const {
    return detail::writeField(Owner::of(this), Position, value);
  }
  CUFETCH_LOCAL Value operator=(Value value) { return set(value); }
  CUFETCH_LOCAL Value operator=(const Field &other) { return set(other.get()); }
};

/// Lies as many bytes into its aligned variable as its axis says.
class AddressMode : public FieldOperators<AddressMode, cudaTextureAddressMode> {
public:
  AddressMode(const AddressMode &) = delete;

  // There are three axes; an access past them must not reach another field.
  CUFETCH_LOCAL cudaTextureAddressMode get() const {
    return axis() < 3
               ? detail::readField<cudaTextureAddressMode>(state(), position())
               : cudaAddressModeClamp;
  }
  CUFETCH_LOCAL cudaTextureAddressMode set(cudaTextureAddressMode mode) const {
    return axis() < 3 ? detail::writeField(state(), position(), mode) : mode;
  }
  CUFETCH_LOCAL cudaTextureAddressMode
  operator=(cudaTextureAddressMode mode) const {
    return set(mode);
  }
  CUFETCH_LOCAL cudaTextureAddressMode
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies one number.
  operator=(const AddressMode &other) const {
    return set(other.get());
  }

private:
  static_assert(alignof(Cell) >= 4, "include cufetch outside #pragma pack");

  CUFETCH_LOCAL size_t axis() const {
    return reinterpret_cast<size_t>(this) % alignof(Cell);
  }
  CUFETCH_LOCAL State &state() const {
    return Untyped::of(reinterpret_cast<const char *>(this) - axis());
  }
  CUFETCH_LOCAL size_t position() const {
    return offsetof(Settings, addressMode) + axis() * sizeof(int);
  }
};

/// No array, which `memset` and `memcpy` would take in silence.
class AddressModes {
public:
  AddressModes() = default;
  AddressModes(const AddressModes &) = delete;

  CUFETCH_LOCAL AddressMode &operator[](size_t axis) const {
    return *reinterpret_cast<AddressMode *>(const_cast<char *>(room_) +
                                            (axis < 3 ? axis : 3));
  }
  void operator&() const = delete;

private:
  char room_[sizeof(Settings::addressMode)];
};

template <class Owner> union FormatField {
  FormatField() = default;
  FormatField(const FormatField &) = delete;

  Field<Owner, int, offsetof(Settings, format.x)> x;
  Field<Owner, int, offsetof(Settings, format.y)> y;
  Field<Owner, int, offsetof(Settings, format.z)> z;
  Field<Owner, int, offsetof(Settings, format.w)> w;
  Field<Owner, cudaChannelFormatKind, offsetof(Settings, format.f)> f;
  char room_[sizeof(cudaChannelFormatDesc)];

  CUFETCH_LOCAL cudaChannelFormatDesc &get() const {
    return *Owner::of(this).format();
  }
  CUFETCH_LOCAL operator cudaChannelFormatDesc &() const { return get(); }
  CUFETCH_LOCAL cudaChannelFormatDesc *operator&() const { return &get(); }
  CUFETCH_LOCAL cudaChannelFormatDesc
  operator=(const cudaChannelFormatDesc &format) {
    return detail::writeField(Owner::of(this), offsetof(Settings, format),
                              format);
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies numbers.
  CUFETCH_LOCAL cudaChannelFormatDesc operator=(const FormatField &other) {
    return *this = other.get();
  }
};

CUFETCH_END_EXPOSED
