/* What Thrust 3 dropped. A using-directive yields to a program's own
 * `thrust::`. */
#pragma once
#pragma clang system_header

#if THRUST_VERSION >= 300000 && !defined(THRUST_WRAPPED_NAMESPACE)
namespace __cuda_tidy_thrust {
template <class __A, class __R> struct unary_function {
  typedef __A argument_type;
  typedef __R result_type;
};
template <class __A, class __B, class __R> struct binary_function {
  typedef __A first_argument_type;
  typedef __B second_argument_type;
  typedef __R result_type;
};
template <class __T = void> struct identity {
  template <class __U> __host__ __device__ __U &&operator()(__U &&) const;
};
} // namespace __cuda_tidy_thrust

namespace thrust {
using namespace __cuda_tidy_thrust;
}
#endif
