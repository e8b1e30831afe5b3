// What stops a build or a parse, and what the user can do about it.

#pragma once

#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

/// The first errors in a build's output, or else its last lines. `Left` are the
/// findings that may explain them.
void printBuildErrors(StringRef Output, ArrayRef<Finding> Left,
                      FileStore &Files, llvm::raw_ostream &Out);

/// Once for each header: how many files it stops, and how to supply it.
void printMissingHeaders(ArrayRef<UnparsedFile> Unparsed,
                         const Workspace &Around, const Options &Opts,
                         llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool
