// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parameter form and the slot form, as textures and surfaces share them.
#pragma once

#include "fields.cuh"

namespace cufetch {
namespace detail {

/// What a variable of type `Self` adds to the untyped `Reference`.
template <class Self, class Reference, class Type>
struct TypedReference : Reference {
  /// The binding and the fields as they stand, for one launch by this thread.
  /// It is 0 if nothing is bound, or if cudaGetLastError has a reason.
  unsigned long long object() const { return Type::at(this).object(); }

  /// A slot tells the runtime its type before a pointer can lose it.
  __host__ __device__ Self *operator&() { return declared<Self>(); }
  __host__ __device__ const Self *operator&() const { return declared<Self>(); }

  union {
    char unused_ = 0;
    /// Hides the untyped field, so that a slot's has its default at once.
    FormatField<Type> channelDesc;
  };

protected:
  /// The parameter form.
  TypedReference() : Reference(Cell()) { Type::at(this).storeWith(nullptr); }

  /// The slot form, which runs no code on the host.
  __host__ __device__ constexpr explicit TypedReference(Cell cell)
      : Reference(cell) {}

  template <class Whole> __host__ __device__ Whole *declared() const {
#ifndef __CUDA_ARCH__
    Type::at(this);
#endif
    return static_cast<Whole *>(const_cast<TypedReference *>(this));
  }
};

/// Makes the slot `Self` of `Base`, which is a Texture or a Surface.
template <class Self, class Base> struct SlotForm : Base {
  __host__ __device__ constexpr SlotForm() : Base(Cell()) {}

  /// For device functions that take a texture by value.
  __host__ __device__ SlotForm(const Base &other) : Base((&other)->cell_) {}
  __host__ __device__ SlotForm(const SlotForm &other)
      : SlotForm(static_cast<const Base &>(other)) {}

  __host__ __device__ Self *operator&() {
    return Base::template declared<Self>();
  }
  __host__ __device__ const Self *operator&() const {
    return Base::template declared<Self>();
  }
};

} // namespace detail
} // namespace cufetch
