#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

/// LLVM's headers need `NDEBUG` to match its libraries, which silences
/// `assert`. This is on in every build: to stop is better than to write a wrong
/// fix.
#define CUDA_TIDY_ASSERT(Condition, Invariant)                                 \
  ((Condition) ? void()                                                        \
               : llvm::report_fatal_error(                                     \
                     llvm::Twine("cuda-tidy has a bug, and expected that ") +  \
                     (Invariant)))
