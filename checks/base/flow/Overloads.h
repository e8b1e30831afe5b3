// Which templates cannot be selected, and what is selected in their place.

#pragma once

#include "checks/base/flow/Program.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

/// The positions of the template parameters that a call would have to give
/// explicitly: not deduced, no pack, and without a default.
SmallVector<unsigned> undeducibleParameters(const FunctionTemplateDecl &);

/// All that a translation unit does with some function names.
class OverloadIndex {
public:
  OverloadIndex(ASTContext &Context, ArrayRef<DeclarationName> Names);

  /// Whether anything may give `Template` an argument for `Parameter`.
  bool isSupplied(const FunctionTemplateDecl &Template,
                  unsigned Parameter) const;
  /// The overload that takes the calls that `Dead` was written for.
  const FunctionDecl *winnerOver(const FunctionDecl &Dead) const;
  /// Whether making `Dead` selectable could change what any code means.
  bool mayAffectCalls(const FunctionDecl &Dead) const;
  /// Whether `Dead`, without these parameters, redefines another function.
  bool wouldRedefine(const FunctionTemplateDecl &Dead,
                     ArrayRef<unsigned> Removed) const;

private:
  struct Entry {
    SmallVector<const FunctionDecl *> Functions;
    /// Uses in templates, which are resolved only when they are instantiated.
    SmallVector<const Expr *> Unresolved;
  };
  const Entry &entryFor(const FunctionDecl &Function) const {
    return Entries.find(Function.getDeclName())->second;
  }
  bool mayMeet(const FunctionDecl &Dead, const FunctionDecl &Other) const;

  llvm::DenseMap<DeclarationName, Entry> Entries;
  llvm::DenseSet<const FunctionDecl *> Specialized;
  /// Namespaces and functions that a `using` names.
  llvm::DenseSet<const Decl *> Imported;
};

} // namespace clang::tidy::cuda
