// One function's statements: the way up from each, the order in which they can
// run, and which of them change a variable.

#pragma once

#include "checks/base/flow/Expressions.h"
#include <map>

namespace clang::tidy::cuda {

class FunctionBody {
public:
  explicit FunctionBody(const FunctionDecl &Definition);
  FunctionBody(const FunctionBody &) = delete;

  const FunctionDecl &function() const { return Function; }
  /// In source order, parents first. Those of its lambdas are among them.
  ArrayRef<const Stmt *> statements() const { return Statements; }
  const Stmt *parent(const Stmt &S) const { return Nodes.lookup(&S).Parent; }
  /// `E` with the parentheses and implicit nodes around it.
  const Expr &wrapped(const Expr &E) const;
  /// The statement that `wrapped(E)` is a part of.
  const Stmt *user(const Expr &E) const { return parent(wrapped(E)); }
  /// The call that has `&E` as an argument.
  const CallExpr *callGivenAddress(const Expr &E) const;
  /// The call that has `E` or its address as an argument, under any casts.
  const CallExpr *callGiven(const Expr &E) const;
  /// The variable whose initializer is `wrapped(E)`.
  const VarDecl *initializedBy(const Expr &E) const;
  bool contains(const Stmt &Outer, const Stmt &Inner) const;
  bool precedes(const Stmt &A, const Stmt &B) const {
    return Nodes.lookup(&A).Order < Nodes.lookup(&B).Order;
  }
  /// Each expression that names the variable or field.
  ArrayRef<const Expr *> uses(const ValueDecl &D) const;

  /// Each call that is written as this one is, if it is of a method of a
  /// variable, such as `tensor.size(1)`.
  SmallVector<const Expr *> repeatsOf(const CallExpr &Call) const;

  /// Whether this use of an lvalue assigns it whole, or lets other code do so.
  bool mayChange(const Expr &Use) const;
  /// Whether it is a lambda's plain capture. The lambda's own uses show what
  /// becomes of the variable, though not when.
  bool isCapture(const Expr &Use) const;
  /// The initializer or the one assignment of the local variable that `E`
  /// names.
  const Expr *onlyValueOf(const Expr &E) const;
  /// `E` without casts, and with local variables replaced by their only value.
  const Expr &resolved(const Expr &E) const;

  /// False where clang builds no graph, as for some templates. The next three
  /// then give their cautious answers.
  bool hasControlFlow() const;
  /// Whether `Later` runs only after `Earlier` has.
  bool dominates(const Stmt &Earlier, const Stmt &Later) const;
  /// Whether `S` may run after the latest run of `From`, and before `To`.
  bool mayRunBetween(const Stmt &S, const Stmt &From, const Stmt &To) const;
  /// Whether each may run after the other.
  bool shareLoop(const Stmt &A, const Stmt &B) const;

private:
  class Graph;
  struct Node {
    const Stmt *Parent = nullptr;
    size_t Order = 0;
  };

  const LambdaExpr *lambdaAround(const Stmt &S) const;
  Graph &graphFor(ArrayRef<const Stmt *> Inside) const;
  bool findChange(const Expr &Whole, const Stmt &User) const;

  const FunctionDecl &Function;
  std::vector<const Stmt *> Statements;
  llvm::DenseMap<const Stmt *, Node> Nodes;
  llvm::DenseMap<const Decl *, SmallVector<const Expr *>> Uses;
  mutable llvm::DenseMap<const Expr *, bool> Changes;
  /// One for the function, under null, and one for each lambda.
  mutable std::map<const LambdaExpr *, std::shared_ptr<Graph>> Graphs;
};

} // namespace clang::tidy::cuda
