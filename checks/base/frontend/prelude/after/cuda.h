/* The driver API's old signatures, where each name is a macro for its newest
 * version, and the names that it lost. */
#pragma once
#pragma clang system_header

#include "../declare.h"

/* The guard tells NVIDIA's cuda.h from a project's own. */
#ifdef __cuda_cuda_h__
#include "../rows/driver.inc"
__FALLBACKS_BEGIN
#include "../rows/driver_names.inc"
__FALLBACKS_END
#endif
