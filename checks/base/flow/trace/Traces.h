// The traces of a unit, made once for all checks.

#pragma once

#include "checks/base/flow/Program.h"
#include "checks/base/flow/trace/Trace.h"

namespace clang::tidy::cuda {

class Traces {
public:
  explicit Traces(Program &Code) : Code(Code) {}

  /// Of each kernel, and of each device function that none of them reaches. A
  /// template gives as many of its instances as a budget allows.
  ArrayRef<Trace *> onDevice();
  /// Null if the unit lacks the kernel's definition.
  Trace *of(const FunctionDecl &Kernel);
  Trace &onHost(const FunctionDecl &Definition);
  /// Of the host functions that lead to creating or destroying one.
  ArrayRef<Trace *> withTextureObjects();

private:
  void addInstances(ArrayRef<const FunctionDecl *> Instances);

  Program &Code;
  std::optional<std::vector<Trace *>> All, Textured;
  llvm::DenseMap<const FunctionDecl *, std::unique_ptr<Trace>> ByEntry,
      HostTraces;
};

/// Tells whether a function leads, by direct calls, to a statement of some
/// kind.
class Reach {
public:
  explicit Reach(std::function<bool(const Stmt &)> Matches)
      : Matches(std::move(Matches)) {}

  bool from(const FunctionDecl &Function);

private:
  std::function<bool(const Stmt &)> Matches;
  llvm::DenseMap<const FunctionDecl *, bool> Known;
};

} // namespace clang::tidy::cuda
