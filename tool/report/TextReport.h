// Findings and failures as a compiler prints them.

#pragma once

#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

void printFindings(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                   llvm::raw_ostream &Out);
void printUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, FileStore &Files,
                   llvm::raw_ostream &Out);

void printOmissions(llvm::ArrayRef<Omission> Omissions, llvm::raw_ostream &Out);
/// Each finding's only note says why its fix failed the second look.
void printStepsDown(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                    llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool
