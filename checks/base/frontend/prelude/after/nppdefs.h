/* What NPP lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef NV_NPPIDEFS_H
__FALLBACKS_BEGIN
#include "../rows/npp_names.inc"
__FALLBACKS_END
#endif
