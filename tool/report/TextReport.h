// Findings and failures as a compiler prints them.

#pragma once

#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

void printFindings(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                   llvm::raw_ostream &Out);
void printUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, FileStore &Files,
                   llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool
