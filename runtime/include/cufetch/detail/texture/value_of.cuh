// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `cufetch::valueOf`, for code that reads a field of a texture at one time and
// that of a plain structure at another.
#pragma once

#include "fields.cuh"

CUFETCH_BEGIN_DETAIL

/// Fields live on the host. A `__host__ __device__` function may name them, but
/// a kernel that reaches one fails.
template <class Value, class Proxy>
__host__ __device__ Value readOnHost(const Proxy &field) {
#ifdef __CUDA_ARCH__
  static_cast<void>(field);
  __trap();
  return Value();
#else
  return field.get();
#endif
}

template <class Owner>
__host__ __device__ cudaChannelFormatDesc *
formatOnHost(const FormatField<Owner> &field) {
#ifdef __CUDA_ARCH__
  static_cast<void>(field);
  __trap();
  return nullptr;
#else
  return &field;
#endif
}

CUFETCH_END_DETAIL

namespace cufetch {
namespace detail {
namespace functions {

template <class Other>
CUFETCH_LOCAL __host__ __device__ constexpr const Other &
valueOf(const Other &other) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no temporary.
  return other;
}

/// By value, because a reference would outlive the temporary.
template <class Other>
CUFETCH_LOCAL __host__ __device__ constexpr Other valueOf(const Other &&other) {
  return other;
}

template <class Owner, class Value, size_t Position>
CUFETCH_LOCAL __host__ __device__ Value
valueOf(const Field<Owner, Value, Position> &field) {
  return detail::readOnHost<Value>(field);
}

CUFETCH_LOCAL __host__ __device__ inline cudaTextureAddressMode
valueOf(const AddressMode &field) {
  return detail::readOnHost<cudaTextureAddressMode>(field);
}

/// The format itself, which the program may keep or change.
template <class Owner>
CUFETCH_LOCAL __host__ __device__ cudaChannelFormatDesc &
valueOf(const FormatField<Owner> &field) {
  return *detail::formatOnHost(field);
}

} // namespace functions
} // namespace detail

using namespace detail::functions;

} // namespace cufetch
