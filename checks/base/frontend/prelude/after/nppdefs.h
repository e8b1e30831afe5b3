/* What NPP lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef NV_NPPIDEFS_H
#pragma push_macro("__ANY_FUNCTION")
__FALLBACKS_BEGIN

/* Programs give sizes in braces, which `...` does not take, and keep these
   functions in tables. */
#ifdef __cplusplus
#define __FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
template <class __Result> struct __npp_function {
  __Result operator()(__FOUR(__FOUR(__cuda_tidy_anything = 0)),
                      __FOUR(__FOUR(__cuda_tidy_anything = 0))) const;
  template <class __Function> operator __Function *() const;
};
#undef __FOUR
#undef __ANY_FUNCTION
#define __ANY_FUNCTION(__result, __name)                                       \
  extern const __npp_function<__result> __name;
#endif

#include "../rows/npp_names.inc"
__FALLBACKS_END
#pragma pop_macro("__ANY_FUNCTION")
#endif
