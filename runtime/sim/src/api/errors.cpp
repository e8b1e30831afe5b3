// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "../machine.h"

#include <utility>

using namespace cufetch::sim;

namespace {

struct ErrorText {
  cudaError_t error;
  const char *name;
  const char *meaning;
};

/// The errors that the simulator or cufetch can return.
ErrorText describe(cudaError_t error) {
#define CUFETCH_ERROR(name, meaning)                                           \
  {                                                                            \
    name, #name, meaning                                                       \
  }
  static constexpr ErrorText texts[] = {
      CUFETCH_ERROR(cudaSuccess, "no error"),
      CUFETCH_ERROR(cudaErrorAssert, "an assertion failed in a kernel"),
      CUFETCH_ERROR(cudaErrorHostMemoryAlreadyRegistered,
                    "the memory is registered already"),
      CUFETCH_ERROR(cudaErrorHostMemoryNotRegistered,
                    "the memory is not registered"),
      CUFETCH_ERROR(cudaErrorIllegalAddress,
                    "a kernel used an illegal address"),
      CUFETCH_ERROR(cudaErrorIllegalState,
                    "the stream is not in the state for this call"),
      CUFETCH_ERROR(cudaErrorInvalidChannelDescriptor,
                    "invalid channel descriptor"),
      CUFETCH_ERROR(cudaErrorInvalidConfiguration,
                    "invalid launch configuration"),
      CUFETCH_ERROR(cudaErrorInvalidDevice, "no such device"),
      CUFETCH_ERROR(cudaErrorInvalidFilterSetting,
                    "integers cannot be filtered"),
      CUFETCH_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction"),
      CUFETCH_ERROR(cudaErrorInvalidNormSetting,
                    "this format cannot be read as a normalised float"),
      CUFETCH_ERROR(cudaErrorInvalidPitchValue, "invalid pitch"),
      CUFETCH_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
      CUFETCH_ERROR(cudaErrorInvalidSurface, "invalid surface"),
      CUFETCH_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
      CUFETCH_ERROR(cudaErrorInvalidTexture, "invalid texture"),
      CUFETCH_ERROR(cudaErrorInvalidTextureBinding, "the texture is not bound"),
      CUFETCH_ERROR(cudaErrorInvalidValue, "invalid argument"),
      CUFETCH_ERROR(cudaErrorLaunchFailure, "a kernel trapped"),
      CUFETCH_ERROR(cudaErrorMemoryAllocation, "out of memory"),
      CUFETCH_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
      CUFETCH_ERROR(cudaErrorNotReady, "device not ready"),
      CUFETCH_ERROR(cudaErrorNotSupported, "operation not supported"),
      CUFETCH_ERROR(cudaErrorStreamCaptureImplicit,
                    "a blocking stream is capturing"),
      CUFETCH_ERROR(cudaErrorStreamCaptureInvalidated,
                    "an earlier call ended the capture"),
      CUFETCH_ERROR(cudaErrorStreamCaptureUnsupported,
                    "not allowed while a stream captures"),
      CUFETCH_ERROR(cudaErrorSymbolNotFound,
                    "the pointer is not in an allocation"),
      CUFETCH_ERROR(cudaErrorUnknown, "unknown error")};
#undef CUFETCH_ERROR
  for (const ErrorText &text : texts)
    if (text.error == error)
      return text;
  return {error, "unrecognized error code", "unrecognized error code"};
}

} // namespace

cudaError_t cudaPeekAtLastError() { return thisThread().lastError; }

cudaError_t cudaGetLastError() {
  return std::exchange(thisThread().lastError, cudaSuccess);
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error).name; }

const char *cudaGetErrorString(cudaError_t error) {
  return describe(error).meaning;
}
