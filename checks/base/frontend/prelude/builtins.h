/* What nvcc gives device code, and clang does not. A test compares the two. */
#pragma once
#pragma clang system_header

#define __INTRINSIC template <int = 0> __device__

/* Clang has these for few types or none. */
#define __LOAD(__name) template <class __T> __device__ __T(__name)(const __T *);
#define __STORE(__name)                                                        \
  template <class __T, class __U> __device__ void(__name)(__T *, __U);
__LOAD(__ldca)
__LOAD(__ldcg)
__LOAD(__ldcs)
__LOAD(__ldcv)
__LOAD(__ldlu)
__STORE(__stcg)
__STORE(__stcs)
__STORE(__stwb)
__STORE(__stwt)
#undef __STORE
#undef __LOAD

__INTRINSIC void *__nv_aligned_device_malloc(size_t, size_t);
#undef __prof_trigger
__INTRINSIC void __prof_trigger(int);

#if CUDA_VERSION >= 11080
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif

/* Atomics on any object of 128 bits. */
#if CUDA_VERSION >= 12020
template <class __T, bool = sizeof(__T) == 16> struct __cuda_tidy_wide {};
template <class __T> struct __cuda_tidy_wide<__T, true> {
  typedef __T __type;
};
#define __WIDE(__scope)                                                        \
  template <class __T>                                                         \
  __device__ typename __cuda_tidy_wide<__T>::__type atomicExch##__scope(__T *, \
                                                                        __T);  \
  template <class __T>                                                         \
  __device__ typename __cuda_tidy_wide<__T>::__type atomicCAS##__scope(        \
      __T *, __T, __T);
__WIDE()
__WIDE(_block)
__WIDE(_system)
#undef __WIDE
#endif

#if CUDA_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
enum __cuda_tidy_order {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum __cuda_tidy_scope {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

/* The other arguments are values, then orders and a scope. */
#define __ATOMIC(__result, __name)                                             \
  template <class __T, class... __Rest>                                        \
  __device__ __result __nv_atomic_##__name(__T *, __Rest...);
#define __UPDATE(__name)                                                       \
  __ATOMIC(void, __name) __ATOMIC(__remove_cv(__T), fetch_##__name)
__UPDATE(add)
__UPDATE(sub)
__UPDATE(and)
__UPDATE(or)
__UPDATE(xor)
__UPDATE(min)
__UPDATE(max)
__ATOMIC(void, load)
__ATOMIC(__remove_cv(__T), load_n)
__ATOMIC(void, store)
__ATOMIC(void, store_n)
__ATOMIC(void, exchange)
__ATOMIC(__remove_cv(__T), exchange_n)
__ATOMIC(bool, compare_exchange)
__ATOMIC(bool, compare_exchange_n)
#undef __UPDATE
#undef __ATOMIC
__INTRINSIC void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);

extern "C" __device__ float __tanhf(float);

/* Arithmetic on pairs, in each rounding mode. */
#define __PAIRED(__mode)                                                       \
  __INTRINSIC float2 __fadd2_##__mode(float2, float2);                         \
  __INTRINSIC float2 __fmul2_##__mode(float2, float2);                         \
  __INTRINSIC float2 __ffma2_##__mode(float2, float2, float2);
__PAIRED(rd)
__PAIRED(rn)
__PAIRED(ru)
__PAIRED(rz)
#undef __PAIRED
#endif

/* LambdaTraits.cpp sets these in each instantiation. */
template <class> struct __cuda_tidy_lambda {
  enum : int { __on_device = 0, __on_both = 0, __names_its_result = 0 };
};
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  bool(::__cuda_tidy_lambda<__VA_ARGS__>::__on_device)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  bool(::__cuda_tidy_lambda<__VA_ARGS__>::__on_both)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  bool(::__cuda_tidy_lambda<__VA_ARGS__>::__names_its_result)

#undef __INTRINSIC
