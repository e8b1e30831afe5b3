/* Declarations for analysis only: no build ever sees them.

   after/NAME    is read where the header NAME ends.
   missing/NAME  stands in for a header that the toolkit or clang lacks.
   on_demand.h   is read after the first header of CUB or Thrust.
   rows/PART.inc declares the rows of RemovedApis.h, as do some of missing/.
   wrappers/NAME is found before the toolkit's NAME, and includes it. */
#pragma once
#pragma clang system_header

#define __CUDA_TIDY__ 1

#ifdef __CUDA_TIDY_IN_WRAPPER
#include "nvcc.h"

#include "builtins.h"
#include "removed_intrinsics.h"
#if CUDART_VERSION >= 12000
#include "texture_references.h"

#include "texture_fetches.h"
#endif
#include "surface_accesses.h"
#elif CUDART_VERSION >= 12000
#include "texture_references.h"
#endif

#include "removed_runtime.h"
