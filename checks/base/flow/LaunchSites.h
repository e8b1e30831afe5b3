// Where a kernel is launched: directly, through a variable or a helper that is
// given the kernel, or by the runtime's launch functions.

#pragma once

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

struct LaunchSite {
  /// Both are null where the kernel goes out of sight.
  const Expr *Grid, *Block;
  const FunctionBody *Body;

  /// None of the launches that are followed takes any, such as for an overlap.
  bool mayHaveAttributes() const { return !Grid; }
};

class LaunchSites {
public:
  explicit LaunchSites(Program &Code) : Code(Code) {}

  /// Those of this very function or instance, or else those in the text of
  /// templates.
  ArrayRef<LaunchSite> of(const FunctionDecl &Kernel);

private:
  void findNames();
  void follow(const Expr &Use, const FunctionBody &Body, unsigned Depth,
              std::vector<LaunchSite> &Found);

  Program &Code;
  bool HasNames = false;
  /// Each expression that names a kernel, with the function that holds it.
  llvm::DenseMap<const Decl *,
                 SmallVector<std::pair<const Expr *, const FunctionDecl *>, 1>>
      Names, NamesInTemplates;
  std::map<const Decl *, std::vector<LaunchSite>> Known;
};

} // namespace clang::tidy::cuda
