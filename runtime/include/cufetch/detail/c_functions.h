/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
/* How the headers that also serve C declare their functions. */
#pragma once

#include <stddef.h>

/* Unlike `inline`, C89 has this too. */
#define CUFETCH_C_FUNCTION static __inline

#ifdef __cplusplus
#define CUFETCH_ZERO_BY_DEFAULT = 0
#else
#define CUFETCH_ZERO_BY_DEFAULT
#endif
