// Runs a check inside clang-tidy or clangd, on a project of one unit.

#pragma once

#include "checks/base/check/Check.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace clang::tidy::cuda {

std::unique_ptr<ClangTidyCheck> createTidyCheck(const CheckEntry &Entry,
                                                ClangTidyContext &Context);

/// An editor sets this, to show the checks the project around the open file.
using ProjectFinder = void (*)(ProjectInput &, IncludeGraph &);
ProjectFinder &projectFinder();

} // namespace clang::tidy::cuda
