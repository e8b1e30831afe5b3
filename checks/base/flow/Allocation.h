// Finds the allocation that a bound pointer came from, and its size.

#pragma once

#include "checks/base/flow/Binds.h"

namespace clang::tidy::cuda {

struct Allocation {
  const CallExpr *Call;
  const FunctionBody *Body;
  /// Null for a pitched allocation.
  const Expr *Bytes;
  /// The size as it can be written at the bind; empty if it cannot.
  std::string SizeText;
  /// Whether the pointer, and the size's operands, surely hold at the bind what
  /// they held here.
  bool IsProven;
  /// Whether CUDA itself chose the address, and so aligned it for textures.
  bool IsAligned;
};

std::optional<Allocation> findAllocation(const Bind &Use, Program &Code);

} // namespace clang::tidy::cuda
