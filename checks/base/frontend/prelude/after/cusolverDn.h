/* What cuSOLVER lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef CUSOLVER_VER_MAJOR
__FALLBACKS_BEGIN
#include "../rows/cusolver_names.inc"
__FALLBACKS_END
#endif
