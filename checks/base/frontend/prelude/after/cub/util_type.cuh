/* What CUB 3 dropped. A using-directive yields to a program's own `cub::`. */
#pragma once
#pragma clang system_header

#include "../../declare.h"

#if CUB_VERSION >= 300000 && defined(__CUDA__) &&                              \
    !defined(CUB_WRAPPED_NAMESPACE)

#define __OPERATOR(__name, __result)                                           \
  struct __name {                                                              \
    template <class __T, class __U>                                            \
    __host__ __device__ __result operator()(__T, __U) const;                   \
  };
#define __COMMON ::cuda::std::common_type_t<__T, __U>

namespace __cuda_tidy_cub {
#include "../../rows/cub.inc"
} // namespace __cuda_tidy_cub

/* Tells RemovedMembers.cpp the version. */
struct __cuda_tidy_cub_three;

namespace cub {
using namespace __cuda_tidy_cub;
}

#undef __COMMON
#undef __OPERATOR
#include "../../rows/macros.inc"
#endif
