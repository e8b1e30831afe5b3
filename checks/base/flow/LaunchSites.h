// Where a kernel is launched: directly, through a variable or a helper that is
// given the kernel, or by the runtime's launch functions.

#pragma once

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

struct LaunchSite {
  const FunctionBody *Body;
  /// Each is null where it is out of sight.
  const CallExpr *Call = nullptr;
  const Expr *Grid = nullptr, *Block = nullptr;
  /// Where the kernel's arguments start in the call, unless they are an array.
  std::optional<unsigned> FirstArgument = std::nullopt;
  /// Such as for an overlap.
  bool MayHaveAttributes = true;
};

/// The one value that a function gives a field of its `cudaLaunchConfig_t`.
/// Null if it gives none, and nothing if that cannot be told.
std::optional<const Expr *> configuredField(const Expr &Address, StringRef Name,
                                            const FunctionBody &Body);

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
