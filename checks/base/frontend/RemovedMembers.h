#pragma once

#include "checks/base/cuda/RemovedApis.h"
#include "clang/AST/Decl.h"

namespace clang::tidy::cuda {

/// The last parameter that CUB's device-wide functions lost.
inline constexpr llvm::StringLiteral DebugFlag = "debug_synchronous";

/// Whether `Member`, a row of that kind, is gone from this class.
bool hasLost(const TagDecl &Class, const RemovedApi &Member);

} // namespace clang::tidy::cuda
