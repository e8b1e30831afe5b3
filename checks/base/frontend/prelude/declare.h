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
/* A plain cast is no constant where the enumeration has shrunk. */
#define __FALLBACK_CONSTANT(__type, __name, __value)                           \
  const __type __name = __builtin_bit_cast(__type, (int)(__value));
#define __ANY_FUNCTION(__result, __name) __result(__name)(...);
#define __ANY_ENTRY_POINT(__name) typedef CUresult (*__name)(...);
#define __ANY_STRUCT(__name, ...)                                              \
  struct __name {                                                              \
    __cuda_tidy_anything __VA_ARGS__;                                          \
  };
#define __ANY_CLASS(__name)                                                    \
  struct __name : __cuda_tidy_anything {                                       \
    using __cuda_tidy_anything::__cuda_tidy_anything;                          \
  };
#define __OLD_SIGNATURE extern "C++"
#define __CUDA_TIDY_ZERO = 0
/* For a signature with no pointer to mark. */
#define __THEN_CALL_ONLY , const void *__CALL_ONLY = 0

#ifdef __CUDA__
#define __BOTH_SIDES __attribute__((host, device))
#else
#define __BOTH_SIDES
#endif

/* Stands for a value whose type the lists do not tell. */
extern "C++" {
struct __cuda_tidy_anything {
  template <class... __A> __BOTH_SIDES __cuda_tidy_anything(const __A &...);
  template <class __T> __BOTH_SIDES operator __T() const;
  template <class... __A>
  __BOTH_SIDES __cuda_tidy_anything operator()(const __A &...) const;
  template <class __T> __BOTH_SIDES __cuda_tidy_anything &operator[](__T) const;
};
}
#else
#define __FALLBACKS_BEGIN
#define __FALLBACKS_END
#define __FALLBACK(__name) __cuda_tidy_##__name
#define __FALLBACK_CONSTANT(__type, __name, __value)                           \
  enum { __cuda_tidy_##__name = __value };
#define __ANY_FUNCTION(__result, __name)                                       \
  __attribute__((overloadable)) __result __cuda_tidy_##__name(...);
#define __ANY_ENTRY_POINT(__name) typedef CUresult (*__cuda_tidy_##__name)();
#define __ANY_STRUCT(__name, ...)                                              \
  typedef struct {                                                             \
    long long __VA_ARGS__;                                                     \
  } __cuda_tidy_##__name;
#define __OLD_SIGNATURE __attribute__((overloadable))
#define __CUDA_TIDY_ZERO
#define __THEN_CALL_ONLY
#endif

/* Marks one pointer of an old signature. No address can be taken of such an
   overload, so `&f` and `decltype(f)` still mean the toolkit's function. */
#define __CALL_ONLY __attribute__((pass_object_size(0)))
