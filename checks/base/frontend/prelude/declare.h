/* Ways to declare a removed name, in C and C++, that a program may define too.
 */
#pragma once
#pragma clang system_header

#ifdef __cplusplus
/* The CUDA runtime may be included inside `extern "C"`. */
#define __FALLBACKS_BEGIN                                                      \
  extern "C++" {                                                               \
  namespace __cuda_tidy {
#define __FALLBACKS_END                                                        \
  }                                                                            \
  }
#define __FALLBACK(__name) (__name)
#define __FALLBACK_CONSTANT(__type, __name, __value)                           \
  const __type __name = (__type)__value;
#define __OLD_SIGNATURE extern "C++"
#define __CUDA_TIDY_ZERO = 0
/* For a signature with no pointer to mark. */
#define __THEN_CALL_ONLY , const void *__CALL_ONLY = 0
#else
#define __FALLBACKS_BEGIN
#define __FALLBACKS_END
#define __FALLBACK(__name) __cuda_tidy_##__name
#define __FALLBACK_CONSTANT(__type, __name, __value)                           \
  enum { __cuda_tidy_##__name = __value };
#define __OLD_SIGNATURE __attribute__((overloadable))
#define __CUDA_TIDY_ZERO
#define __THEN_CALL_ONLY
#endif

/* Marks one pointer of an old signature. No address can be taken of such an
   overload, so `&f` and `decltype(f)` still mean the toolkit's function. */
#define __CALL_ONLY __attribute__((pass_object_size(0)))
