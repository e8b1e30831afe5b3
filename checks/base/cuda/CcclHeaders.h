// Which headers of CUDA 13's CUB and Thrust declare a name. Older versions
// included much more by chance.

#pragma once

#include "checks/base/source/TokenizedFile.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

struct CcclName {
  /// The header to include for it, in every toolkit.
  StringRef Home;
  /// It is declared once one of these has been read.
  SmallVector<StringRef, 2> Sources;
};

/// Null unless it is in CUDA 13 and in an older toolkit.
const CcclName *findCcclName(StringRef Scope, StringRef Name);

/// Each name's `Home`, once.
std::vector<StringRef> ccclHomes();

/// What some `#include` lines give a unit in CUDA 13.
class CcclIncludes {
public:
  /// Takes any header's name, and ignores those of other libraries.
  void add(StringRef Header);
  bool lacks(const CcclName &Name) const;

private:
  llvm::StringSet<> Reached;
  /// One of the libraries' private headers, which may give anything.
  bool HasUnknown = false;
};

bool isCcclHeader(StringRef Header);

} // namespace clang::tidy::cuda
