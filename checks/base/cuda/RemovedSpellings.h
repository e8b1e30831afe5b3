// The removed forms that their tokens alone show.

#pragma once

#include "checks/base/source/TokenizedFile.h"

namespace clang::tidy::cuda {

/// The `cub` of `cub::Sum`.
StringRef qualifier(Cursor Name);

/// Whether the file says `using namespace Scope`.
bool usesNamespace(const TokenizedFile &File, StringRef Scope);

/// If `Name` is one of CUB's collectives, and is given the last template
/// argument that it lost, the architecture: from the comma to that argument's
/// end. Otherwise nothing.
TokenRange architectureArgument(Cursor Name);

/// Whether `Name` starts a `thrust::tuple` of ten template parameters, which
/// matched a tuple of any size while Thrust padded them.
bool isPaddedTuple(Cursor Name);

inline constexpr llvm::StringLiteral PaddedTupleAdvice =
    "it is variadic now, so a tuple of fewer elements no longer matches ten "
    "parameters; take a parameter pack";

/// A clause on what the statement around `At` uses that CUDA `Major` lacks,
/// where that may be why it does not parse. Empty if there is nothing.
std::string explainByRemoval(Cursor At, unsigned Major);

} // namespace clang::tidy::cuda
