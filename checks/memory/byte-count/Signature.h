// The functions that take buffers and their size in bytes.

#pragma once

#include "checks/base/flow/Expressions.h"

namespace clang::tidy::cuda {

/// The positions of a function's arguments.
struct Signature {
  static constexpr unsigned None = ~0U;

  unsigned Target, Source, Size, Value = None;
  /// The target is where the new pointer goes.
  bool Allocates = false;

  /// In a template, a call lacks its default arguments.
  bool fits(const CallExpr &Call) const {
    return llvm::all_of(std::array{Target, Source, Size, Value},
                        [&](unsigned Index) {
                          return Index == None || Index < Call.getNumArgs();
                        });
  }
};

/// For one of CUDA's, and for a short helper that hands its `void *` and its
/// size on to one.
std::optional<Signature> signatureOf(const FunctionDecl &Callee);

} // namespace clang::tidy::cuda
