/* What cuSPARSE lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef CUSPARSE_VER_MAJOR
__FALLBACKS_BEGIN
#include "../rows/cusparse_names.inc"
__FALLBACKS_END
#endif
