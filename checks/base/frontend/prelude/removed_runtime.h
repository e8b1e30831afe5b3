/* What the runtime API lost, besides texture references. */
#pragma once
#pragma clang system_header

#include "declare.h"

__FALLBACKS_BEGIN
#include "rows/runtime.inc"
#include "rows/runtime_names.inc"
#ifdef __cplusplus
/* Tells FallbackLookup.cpp that the names above exist. */
struct __is_complete;
#endif
__FALLBACKS_END

#include "rows/signatures.inc"
