// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parameter form and the slot form, as textures and surfaces share them.
#pragma once

#include "fields.cuh"

/// CUDA's classes were global, so argument-dependent lookup found the program's
/// global functions from its templates. This base keeps that so.
struct CufetchGlobalScope {};

CUFETCH_BEGIN_EXPOSED

/// What a variable of type `Self` adds to the untyped `Reference`.
template <class Self, class Reference, class Type>
struct TypedReference : Reference {
  static_assert(sizeof(Reference) == referenceBytes, "Typed::of relies on it");

  /// The binding and the fields as they stand, for one launch by this thread.
  /// It is 0 if nothing is bound, or if cudaGetLastError has a reason. In
  /// device code it is what a slot holds.
  CUFETCH_LOCAL __host__ __device__ unsigned long long object() const {
#ifdef __CUDA_ARCH__
    return this->cell_.deviceHandle;
#else
    unsigned long long handle = 0;
    detail::report(Type::at(this).lend(handle));
    return handle;
#endif
  }

  /// A slot tells the runtime its type before a pointer can lose it.
  CUFETCH_LOCAL __host__ __device__ Self *operator&() {
    return declared<Self>();
  }
  CUFETCH_LOCAL __host__ __device__ const Self *operator&() const {
    return declared<Self>();
  }

  union {
    char unused_ = 0;
    /// Hides the untyped field, so that a slot's has its default at once.
    FormatField<Type> channelDesc;
  };

protected:
  CUFETCH_LOCAL __host__ __device__ static constexpr Cell firstCell() {
    return Type::firstCell();
  }

  template <class Whole>
  CUFETCH_LOCAL __host__ __device__ Whole *declared() const {
#ifndef __CUDA_ARCH__
    Type::at(this);
#endif
    return static_cast<Whole *>(const_cast<TypedReference *>(this));
  }

private:
  friend Self;

  /// The parameter form.
  CUFETCH_LOCAL TypedReference() : Reference(Cell()) {
    Type::at(this).storeWith(nullptr);
  }

  /// The slot form, which runs no code on the host.
  CUFETCH_LOCAL __host__ __device__ constexpr explicit TypedReference(Cell cell)
      : Reference(cell) {}
};

// The slot inherits these constructors, and with them their access.
// NOLINTBEGIN(bugprone-crtp-constructor-accessibility)

/// Makes the slot `Self` of `Base`, which is a Texture or a Surface.
template <class Self, class Base> struct SlotForm : Base {
  CUFETCH_LOCAL __host__ __device__ constexpr SlotForm()
      : Base(Base::firstCell()) {}

  /// For device functions that take a texture by value.
  CUFETCH_LOCAL __host__ __device__ SlotForm(const Base &other)
      : Base((&other)->cell_) {}
  CUFETCH_LOCAL __host__ __device__ SlotForm(const SlotForm &other)
      : SlotForm(static_cast<const Base &>(other)) {}

  CUFETCH_LOCAL __host__ __device__ Self *operator&() {
    return Base::template declared<Self>();
  }
  CUFETCH_LOCAL __host__ __device__ const Self *operator&() const {
    return Base::template declared<Self>();
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

CUFETCH_END_EXPOSED
