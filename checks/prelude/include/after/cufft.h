/* The result codes that cuFFT lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#if CUFFT_VER_MAJOR >= 12
__FALLBACKS_BEGIN
#ifndef CUFFT_INCOMPLETE_PARAMETER_LIST
__FALLBACK_CONSTANT(cufftResult, CUFFT_INCOMPLETE_PARAMETER_LIST, 10)
#endif
#ifndef CUFFT_PARSE_ERROR
__FALLBACK_CONSTANT(cufftResult, CUFFT_PARSE_ERROR, 12)
#endif
#ifndef CUFFT_LICENSE_ERROR
__FALLBACK_CONSTANT(cufftResult, CUFFT_LICENSE_ERROR, 15)
#endif
__FALLBACKS_END
#endif
