/* What Thrust 3 dropped. A using-directive yields to a program's own
 * `thrust::`. */
#pragma once
#pragma clang system_header

#include "../../declare.h"

#if THRUST_VERSION >= 300000 && !defined(THRUST_WRAPPED_NAMESPACE)
namespace __cuda_tidy_thrust {
#include "../../rows/thrust.inc"
} // namespace __cuda_tidy_thrust

namespace thrust {
using namespace __cuda_tidy_thrust;
}
#endif
