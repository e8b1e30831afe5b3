// Errors that lie in functions' bodies leave the rest of a unit whole.

#pragma once

#include "checks/base/frontend/ParseNotes.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace clang::tidy::cuda::tool {

/// An error's place, and then each point of instantiation that led there.
using ErrorTrail = SmallVector<SourceLocation>;

class BrokenBodies {
public:
  BrokenBodies(ASTContext &Context, ArrayRef<ErrorTrail> Errors);

  /// Whether each error arose in the body of one of the project's functions.
  bool holdAll() const { return HoldAll; }
  /// Whether that error arose in code that only the device runs.
  bool isInDeviceCode(size_t Error) const { return InDeviceCode[Error]; }
  /// Leaves those functions as declarations. To the checks, each body is then
  /// like an inactive branch.
  void drop(ParseNotes &Notes) const;

private:
  bool HoldAll = true;
  std::vector<bool> InDeviceCode;
  std::vector<FunctionDecl *> Broken;
  const SourceManager &SM;
};

} // namespace clang::tidy::cuda::tool
