// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang includes this in every CUDA file, though a toolkit may lack cuRAND.
#ifndef CUFETCH_SIM_IN_WRAPPER
#include_next <curand_mtgp32_kernel.h>
#endif
