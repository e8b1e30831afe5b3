// A size that the program already passes towards a bind, and then drops.

#pragma once

#include "checks/base/edit/FixBuilder.h"
#include "checks/base/flow/Binds.h"

namespace clang::tidy::cuda {

struct UnusedSize {
  const ParmVarDecl *Parameter;
  std::string Name;
  /// Makes `Name` visible at the bind.
  FixBuilder Delivery;
};

/// An unused parameter such as `bytes`, of the function that binds or of its
/// only caller.
std::optional<UnusedSize> findUnusedSize(const Bind &Use, Program &Code);

/// This parameter, or a caller's that is passed to it, if its default means no
/// size.
const ParmVarDecl *findDefaultOfNone(const ParmVarDecl &Size, Program &Code);

} // namespace clang::tidy::cuda
