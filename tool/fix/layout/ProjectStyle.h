// Finds a file's style as clang-format does, within the file's own project.

#pragma once

#include "tool/input/Configuration.h"
#include "clang/Format/Format.h"
#include <set>

namespace clang::tidy::cuda::tool {

class StyleFinder {
public:
  explicit StyleFinder(Configuration &Configured) : Configured(Configured) {}

  /// Nothing if the file has none. One that is to be left alone has
  /// `DisableFormat`.
  llvm::Expected<std::optional<format::FormatStyle>> find(StringRef Path);

private:
  Configuration &Configured;
  /// Each is printed once.
  std::set<std::string> Warnings;
};

} // namespace clang::tidy::cuda::tool
