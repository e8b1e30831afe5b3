// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps each binary's copy of the runtime to itself. Shared libraries export
// none of its functions or variables, and the symbols of static libraries name
// the runtime's revision and the toolkit, on which its layouts depend.
#pragma once

#include <cuda_runtime_api.h>

#define CUFETCH_JOIN_EXPANDED(left, right) left##right
#define CUFETCH_JOIN(left, right) CUFETCH_JOIN_EXPANDED(left, right)
#define CUFETCH_QUOTE_EXPANDED(word) #word
#define CUFETCH_QUOTE(word) CUFETCH_QUOTE_EXPANDED(word)

/// Count the revision up in each release that changes the runtime.
#define CUFETCH_REVISION CUFETCH_JOIN(v2_cuda, CUDART_VERSION)

#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CUDA_ARCH__)
#define CUFETCH_HIDDEN __attribute__((visibility("hidden")))
/// For each host function outside CUFETCH_BEGIN_DETAIL. Public types are not
/// hidden as a whole, because that would hide what the program builds on them.
#define CUFETCH_LOCAL                                                          \
  CUFETCH_HIDDEN __attribute__((abi_tag(CUFETCH_QUOTE(CUFETCH_REVISION))))
#else
#define CUFETCH_HIDDEN
#define CUFETCH_LOCAL
#endif

#define CUFETCH_BEGIN_DETAIL                                                   \
  namespace cufetch {                                                          \
  namespace detail {                                                           \
  inline namespace CUFETCH_REVISION CUFETCH_HIDDEN {
#define CUFETCH_END_DETAIL                                                     \
  }                                                                            \
  }                                                                            \
  }

/// For the bases, members and results of public types. Argument-dependent
/// lookup searches this namespace on the program's calls, so it holds no
/// functions.
#define CUFETCH_BEGIN_EXPOSED                                                  \
  namespace cufetch {                                                          \
  namespace detail {                                                           \
  namespace exposed {                                                          \
  inline namespace CUFETCH_REVISION {
#define CUFETCH_END_EXPOSED                                                    \
  }                                                                            \
  }                                                                            \
  using namespace exposed;                                                     \
  }                                                                            \
  }
