// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Found before clang's header of this name, which turns the toolkit's fetch and
// surface functions into PTX. This one turns them into calls of the simulator.
#pragma once

#include "../access.h"

namespace cufetch {
namespace sim {
namespace detail {

template <class Vector>
__device__ auto channelSize(const Vector *value) -> decltype(sizeof value->x) {
  return sizeof value->x;
}

template <class Scalar, class... None>
__device__ size_t channelSize(const Scalar *, None...) {
  return sizeof(Scalar);
}

} // namespace detail
} // namespace sim
} // namespace cufetch

template <class Value, class... Operands>
__device__ void __nv_tex_surf_handler(const char *operation, Value *value,
                                      unsigned long long handle,
                                      Operands... given) {
  const cufetch::sim::detail::Operand operands[] = {given...};
  cufetch::sim::detail::cufetchSimAccess(
      operation, value, sizeof(Value), cufetch::sim::detail::channelSize(value),
      handle, operands);
}
