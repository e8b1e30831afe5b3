/* What NVRTC lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef __NVRTC_H__
__FALLBACKS_BEGIN
#include "../rows/nvrtc_names.inc"
__FALLBACKS_END
#endif
