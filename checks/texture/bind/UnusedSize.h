// A size that the program already passes towards a bind, and then drops.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_BIND_UNUSEDSIZE_H
#define CUDA_TIDY_CHECKS_TEXTURE_BIND_UNUSEDSIZE_H

#include "checks/analysis/Finding.h"
#include "checks/texture/bind/Binds.h"

namespace clang::tidy::cuda::analysis {

struct UnusedSize {
  const ParmVarDecl *Parameter;
  std::string Name;
  /// Makes `Name` visible at the bind.
  Fix Delivery;
};

/// An unused parameter such as `bytes`, of the function that binds or of its
/// only caller.
std::optional<UnusedSize> findUnusedSize(const Bind &Use, Program &Code);

} // namespace clang::tidy::cuda::analysis

#endif
