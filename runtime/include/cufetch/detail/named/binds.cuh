// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's functions for references. A part of module.cuh, which may be
// pasted into a module, and so includes nothing.

// A module's host code is parsed and then dropped, so these need no bodies.
#ifndef __CUDACC_RTC__
#define CUFETCH_DECLARE(name)                                                  \
  template <class... Arguments> cudaError_t name(const Arguments &...);
CUFETCH_DECLARE(cudaBindTexture)
CUFETCH_DECLARE(cudaBindTexture2D)
CUFETCH_DECLARE(cudaBindTextureToArray)
CUFETCH_DECLARE(cudaBindTextureToMipmappedArray)
CUFETCH_DECLARE(cudaBindSurfaceToArray)
CUFETCH_DECLARE(cudaUnbindTexture)
CUFETCH_DECLARE(cudaGetTextureAlignmentOffset)
CUFETCH_DECLARE(cudaGetTextureReference)
CUFETCH_DECLARE(cudaGetSurfaceReference)
#undef CUFETCH_DECLARE
#endif
