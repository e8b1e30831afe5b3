#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang::tidy::cuda::tool {

/// One line on the standard error that is rewritten in place, if that is a
/// terminal.
class Progress {
public:
  Progress();

  void expect(size_t Count);
  /// One more parse, of `File`, is done.
  void advance(llvm::StringRef File);
  void clear() const;

private:
  void show(llvm::StringRef Text) const;

  bool IsShown;
  size_t Done = 0, Total = 0;
};

} // namespace clang::tidy::cuda::tool
