/* What cuBLASLt lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef CUBLAS_VER_MAJOR
__FALLBACKS_BEGIN
#include "../rows/cublas_names.inc"
__FALLBACKS_END
#endif
