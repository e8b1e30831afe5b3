// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes the runtime's failures show in cudaGetLastError, which is all that some
// programs check. Only a failing CUDA call can do that.
#pragma once

#include "guest_scope.cuh"

CUFETCH_BEGIN_DETAIL

/// Returns `error`, and makes a call that fails in the same way, or else with
/// cudaErrorInvalidValue.
inline cudaError_t refuse(cudaError_t error) {
  if (error != cudaErrorInvalidFilterSetting &&
      error != cudaErrorInvalidNormSetting) {
    static_cast<void>(cudaGetDevice(nullptr));
    return error;
  }
  cudaResourceDesc integers;
  detail::zero(integers);
  integers.resType = cudaResourceTypeLinear;
  integers.res.linear.desc = {32, 0, 0, 0, cudaChannelFormatKindSigned};
  cudaTextureDesc sampler;
  detail::zero(sampler);
  if (error == cudaErrorInvalidFilterSetting)
    sampler.filterMode = cudaFilterModeLinear;
  else
    sampler.readMode = cudaReadModeNormalizedFloat;
  const GuestScope scope;
  cudaTextureObject_t none = 0;
  static_cast<void>(
      cudaCreateTextureObject(&none, &integers, &sampler, nullptr));
  return error;
}

/// Passes on a result that may be a failure, and may show already.
inline cudaError_t report(cudaError_t result) {
  return result && cudaPeekAtLastError() != result ? detail::refuse(result)
                                                   : result;
}

CUFETCH_END_DETAIL
