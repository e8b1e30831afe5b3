// Where pointers and references to textures go: from call to call, and through
// variables. What cannot be followed is linked to the whole unit.

#pragma once

#include "checks/texture/reference/collect/DeclarationCollector.h"

namespace clang::tidy::cuda::texture {

/// Whether it is a helper's old copy, which an earlier fix left for callers
/// that it could not edit.
bool isOldCopy(const Decl &Declared, Locator &Places);

class HandlerCollector {
public:
  HandlerCollector(Recorder &Out, DeclarationCollector &Declarations)
      : Out(Out), Declarations(Declarations) {}

  /// The reference that `Value` names, or else the indirect node.
  NodeId nodeOf(const Expr *Value);

  void visit(const FunctionDecl &Declared);
  void visitCall(const CallExpr &Invocation);
  void visitConstruction(const CXXConstructExpr &Construction);
  void visitList(const InitListExpr &List);
  void visitCast(const CastExpr &Cast);
  /// These two come after the call around them.
  void visitName(const NamedDecl &Named, const Expr *Use);
  /// A reference that is not just fetched, bound or tuned.
  void visitEscape(const NodeId &Texture, const Expr &Use);

  void finish();

private:
  void handOver(ArrayRef<const Expr *> Arguments, const FunctionDecl &Callee);
  void describeCopy(const FunctionDecl &Function, Handler &Described);

  Recorder &Out;
  DeclarationCollector &Declarations;
  /// Callees and arguments that a handover accounts for.
  llvm::DenseSet<const Stmt *> Followed;
  std::set<std::pair<NodeId, NodeId>> Handovers;
};

} // namespace clang::tidy::cuda::texture
