// Whether running some host code could bind a texture, write one of its fields,
// or choose another device. An object that was asked for before that is stale.

#pragma once

#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

class BindFinder {
public:
  explicit BindFinder(Recorder &Out) : Out(Out) {}

  void visit(const FunctionDecl &Declared);
  /// The answer holds only if no function of the names that it adds to
  /// `Foreign` does so either. Other units may have their bodies.
  bool mayBind(const Stmt *Code, std::vector<std::string> &Foreign);

private:
  struct Summary {
    bool Binds = true;
    std::vector<std::string> Foreign = {};
  };

  bool mayBind(const FunctionDecl &Callee, SourceLocation Call,
               std::vector<std::string> &Foreign);

  bool mayBindIn(const FunctionDecl &Defined,
                 std::vector<std::string> &Foreign);
  bool mayBindAtEnd(QualType Destroyed, std::vector<std::string> &Foreign);

  Recorder &Out;
  llvm::DenseMap<const FunctionDecl *, Summary> Summaries;
  /// The names of the project's virtual methods.
  llvm::DenseSet<DeclarationName> Overridden;
};

} // namespace clang::tidy::cuda::texture
