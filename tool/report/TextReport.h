// Findings and failures as a compiler prints them.

#pragma once

#include "tool/engine/Survey.h"

namespace clang::tidy::cuda::tool {

/// A file's bytes must neither garble a terminal nor break a log's encoding.
std::string printable(StringRef Text);

/// The fixes that need a person's judgement, by what is to be judged.
void printForReview(llvm::ArrayRef<Finding> Fixed, FileStore &Files,
                    llvm::raw_ostream &Out);
void printFindings(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                   llvm::raw_ostream &Out);
void printUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, FileStore &Files,
                   llvm::raw_ostream &Out);
/// Empty unless that is its first error.
StringRef missingHeaderOf(const UnparsedFile &Failed);

void printUnlisted(const Selection &Selected, llvm::raw_ostream &Out);
/// Code that no command compiles is named only if `IsVerbose`.
void printUnreadTargets(ArrayRef<UnreadTarget> Unread, bool IsVerbose,
                        llvm::raw_ostream &Out);

void printOmissions(llvm::ArrayRef<Omission> Omissions, llvm::raw_ostream &Out);
void printWarnings(ArrayRef<FileWarning> Warnings, llvm::raw_ostream &Out);
/// Each finding's only note says why its fix failed the second look.
void printStepsDown(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                    llvm::raw_ostream &Out);

} // namespace clang::tidy::cuda::tool
