/* Declarations for analysis only: no build ever sees them. */
#pragma once
#pragma clang system_header

#ifdef CUDART_VERSION
#if CUDART_VERSION >= 12000
#include "texture_references.h"
#if defined(__CUDA__)
#include "texture_fetches.h"
#endif
#endif
#endif
