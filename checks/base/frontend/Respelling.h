// Text that clang cannot parse as it is written.

#pragma once

#include "clang/Basic/LLVM.h"
#include <string>
#include <vector>

namespace clang::tidy::cuda {

/// Other text of the same length, for clang's eyes only.
struct Respelling {
  size_t Offset;
  std::string Text;
};

/// Joins the chevrons of `kernel << <1, 1 >> >()`.
std::vector<Respelling> joinChevrons(StringRef Text);

} // namespace clang::tidy::cuda
