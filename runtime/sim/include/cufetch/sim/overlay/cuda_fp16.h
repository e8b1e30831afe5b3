// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The toolkit's device versions of the half functions are inline PTX, so device
// code gets the host's.
#pragma once

// First, so that the pragma below leaves them alone.
#include <cstring>
#include <utility>

#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__NVCC__")
#undef __CUDA_ARCH__
#undef __NVCC__
#pragma clang force_cuda_host_device begin
#include_next <cuda_fp16.h>
#pragma clang force_cuda_host_device end
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDA_ARCH__")
