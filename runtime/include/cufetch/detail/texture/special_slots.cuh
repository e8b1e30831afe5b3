// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Slots for the two declarations that `__constant__` cannot express: one with
// constructor arguments, and a static member.
#pragma once

#include "surface_types.cuh"
#include "texture_types.cuh"

CUFETCH_BEGIN_DETAIL

struct SlotDefaults {
  template <class Slot, class... Arguments>
  explicit SlotDefaults(Slot &target, Arguments... arguments) {
    detail::configure(*&target, arguments...);
  }
};

#ifdef __CUDACC__
template <class Member> __global__ void storeMember(unsigned long long handle) {
  Member::slot().cell_.deviceHandle = handle;
}
#endif

CUFETCH_END_DETAIL

namespace cufetch {

/// A static member of `Owner` that kernels read as `decltype(member)::slot()`.
/// `Index` tells apart the members of one class.
template <class Slot, class Owner, int Index = 0>
class MemberSlot : public Slot {
public:
#ifdef __CUDACC__
  CUFETCH_LOCAL MemberSlot() { attach(); }
  CUFETCH_LOCAL MemberSlot(int isNormalized) : MemberSlot() {
    detail::configure(*this, isNormalized);
  }
  template <class... Rest>
  CUFETCH_LOCAL MemberSlot(int isNormalized, cudaTextureFilterMode filter,
                           Rest... rest)
      : MemberSlot() {
    detail::configure(*this, isNormalized, filter, rest...);
  }

  __device__ static Slot &slot() {
    static __device__ Slot held;
    return held;
  }

private:
  CUFETCH_LOCAL void attach() { detail::Untyped::of(&*this).storeWith(store); }

  CUFETCH_LOCAL static cudaError_t
  store(detail::Symbol &, unsigned long long handle, cudaStream_t stream) {
    void *arguments[] = {&handle};
    void (*const kernel)(unsigned long long) = detail::storeMember<MemberSlot>;
    return cudaLaunchKernel(reinterpret_cast<const void *>(kernel), dim3(1),
                            dim3(1), arguments, 0, stream);
  }
#endif
};

} // namespace cufetch

/// `CUFETCH_SLOT_DEFAULTS(slot, constructor arguments...)` stands after the
/// slot, whose own constructor never runs on the host.
#define CUFETCH_SLOT_DEFAULTS(...)                                             \
  static const ::cufetch::detail::SlotDefaults CUFETCH_JOIN(                   \
      cufetchSlotDefaults, __COUNTER__)(__VA_ARGS__)
