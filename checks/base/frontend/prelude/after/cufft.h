/* The result codes that cuFFT lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#if CUFFT_VER_MAJOR >= 12
__FALLBACKS_BEGIN
#include "../rows/cufft.inc"
__FALLBACKS_END
#endif
