// Where a fix puts its `#include <cufetch/...>`.

#ifndef CUDA_TIDY_CHECKS_SUPPORT_RUNTIMEINCLUDE_H
#define CUDA_TIDY_CHECKS_SUPPORT_RUNTIMEINCLUDE_H

#include "checks/support/TokenizedFile.h"
#include "clang/Basic/Diagnostic.h"
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::tidy::cuda {

struct IncludeLine {
  unsigned Offset;
  std::string Text;
};

/// The line that makes `Header` visible at each offset in `Uses`, or nothing if
/// it is visible already. It follows the file's leading includes, within the
/// innermost `#if` that holds all the uses, and never stands after `Limit`.
std::optional<IncludeLine> placeInclude(const TokenizedFile &File,
                                        StringRef Header,
                                        ArrayRef<unsigned> Uses,
                                        unsigned Limit = ~0U);

/// Where the program first defines a macro that could break the runtime's
/// headers, such as `#define size 64`. Invalid if it never does.
SourceLocation firstHazardousMacro(const Preprocessor &PP);

/// `placeInclude` for one use, as a fix; empty if none is needed. Call it once
/// the translation unit has been parsed.
FixItHint includeRuntimeHeader(StringRef Header, SourceLocation Use,
                               const Preprocessor &PP);

} // namespace clang::tidy::cuda

#endif
