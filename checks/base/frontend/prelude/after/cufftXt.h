/* What cuFFT's extensions lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef CUFFT_VER_MAJOR
__FALLBACKS_BEGIN
#include "../rows/cufft_names.inc"
__FALLBACKS_END
#endif
