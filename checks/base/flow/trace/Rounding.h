// Whether the host has seen to it that a count suits a block or a vector.

#pragma once

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

/// Whether the argument, or this field of it, is rounded, tested or as large as
/// the block: at the call, in a helper, or in a caller.
bool isRoundArgument(const Occurrence<CallExpr> &Call, unsigned Index,
                     const FieldDecl *Field, Program &Code);

} // namespace clang::tidy::cuda
