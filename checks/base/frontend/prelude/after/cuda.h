/* The driver API's old signatures. Each name is a macro for its newest version.
 */
#pragma once
#pragma clang system_header

#include "../declare.h"

/* The guard tells NVIDIA's cuda.h from a project's own. */
#ifdef __cuda_cuda_h__
#include "../rows/driver.inc"
#endif
