// Findings and failures as a compiler prints them.

#ifndef CUDA_TIDY_TOOL_REPORT_TEXTREPORT_H
#define CUDA_TIDY_TOOL_REPORT_TEXTREPORT_H

#include "tool/analysis/Survey.h"

namespace clang::tidy::cuda::tool {

void printFindings(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                   llvm::raw_ostream &Out);
void printUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, FileStore &Files,
                   llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool

#endif
