// What encloses the node that the traversal has reached.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_COLLECT_SURROUNDINGS_H
#define CUDA_TIDY_CHECKS_TEXTURE_COLLECT_SURROUNDINGS_H

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

namespace clang::tidy::cuda::texture {

struct Surroundings {
  /// Outermost first, ending with the current node. A null marks where a
  /// declaration begins.
  std::vector<const Stmt *> Statements;
  std::vector<const Decl *> Declarations;

  /// The statement `Steps` above the current one, within its declaration.
  const Stmt *above(size_t Steps) const {
    const size_t Count = Statements.size();
    for (size_t I = 0; I <= Steps; ++I)
      if (I >= Count || !Statements[Count - 1 - I])
        return nullptr;
    return Statements[Count - 1 - Steps];
  }

  /// The first step from `Steps` on that is no parenthesis or implicit node.
  size_t skipImplicit(size_t Steps) const {
    for (;; ++Steps) {
      const Stmt *Node = above(Steps);
      const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(Node);
      if (!(Copy && Copy->getConstructor()->isCopyOrMoveConstructor()) &&
          !isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr,
                           MaterializeTemporaryExpr, CXXBindTemporaryExpr>(
              Node))
        return Steps;
    }
  }

  /// The function whose body this is; null in a default argument or a member's
  /// initializer.
  const FunctionDecl *function() const {
    for (const Decl *Enclosing : llvm::reverse(Declarations)) {
      if (isa<ParmVarDecl, FieldDecl>(Enclosing))
        break;
      if (const auto *Function = dyn_cast<FunctionDecl>(Enclosing))
        return Function;
    }
    return nullptr;
  }

  /// Clang makes lambdas and constexpr functions `__device__` unasked, so only
  /// a written attribute counts.
  bool isOnDevice() const {
    return llvm::any_of(Declarations, [](const Decl *Enclosing) {
      const auto *Device = Enclosing->getAttr<CUDADeviceAttr>();
      return isa<FunctionDecl>(Enclosing) &&
             (Enclosing->hasAttr<CUDAGlobalAttr>() ||
              (Device && !Device->isImplicit()));
    });
  }

  /// In a function of which the linker keeps one copy for all units.
  bool isInMergedCode() const {
    return llvm::any_of(Declarations, [](const Decl *Enclosing) {
      const auto *Function = dyn_cast<FunctionDecl>(Enclosing);
      return Function && Function->isExternallyVisible() &&
             (Function->isInlined() || Function->isTemplated() ||
              Function->isTemplateInstantiation());
    });
  }
};

/// The name that `Call` calls, resolved or not; empty if it has none.
inline StringRef calleeName(const CallExpr &Call) {
  const IdentifierInfo *Name = nullptr;
  if (const FunctionDecl *Callee = Call.getDirectCallee())
    Name = Callee->getIdentifier();
  else if (const auto *Lookup =
               dyn_cast<UnresolvedLookupExpr>(Call.getCallee()->IgnoreParens()))
    Name = Lookup->getName().getAsIdentifierInfo();
  return Name ? Name->getName() : StringRef();
}

/// The named namespaces around `Context`, each followed by `::`.
inline std::string namespacePath(const DeclContext *Context) {
  std::string Path;
  for (; Context; Context = Context->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Context))
      if (!Namespace->isAnonymousNamespace())
        Path.insert(0, (Namespace->getName() + "::").str());
  return Path;
}

} // namespace clang::tidy::cuda::texture

#endif
