#pragma once

#include "checks/base/source/TokenizedFile.h"

namespace clang::tidy::cuda::tool {

/// How a file indents.
struct Habits {
  /// A block's lines.
  std::string Step;
  /// A statement's further lines, where they are not aligned.
  std::string Continuation;
  /// Arguments stand below the first one.
  bool AlignsArguments = true;

  static Habits of(const TokenizedFile &File, unsigned TabWidth);
};

} // namespace clang::tidy::cuda::tool
