// The functions that a check may look at, indexed on demand.

#ifndef CUDA_TIDY_CHECKS_ANALYSIS_PROGRAM_H
#define CUDA_TIDY_CHECKS_ANALYSIS_PROGRAM_H

#include "checks/analysis/Expressions.h"
#include "checks/support/TokenizedFile.h"
#include <map>
#include <memory>

namespace clang::tidy::cuda::analysis {

/// One function's statements, with the way up from each.
class FunctionBody {
public:
  explicit FunctionBody(const FunctionDecl &Definition);

  const FunctionDecl &function() const { return Function; }
  /// In source order, parents first.
  ArrayRef<const Stmt *> statements() const { return Statements; }
  const Stmt *parent(const Stmt &S) const { return Places.lookup(&S).Parent; }
  /// `E` with the parentheses and implicit nodes around it.
  const Expr &wrapped(const Expr &E) const;
  /// The statement that `wrapped(E)` is a part of.
  const Stmt *user(const Expr &E) const { return parent(wrapped(E)); }
  /// The variable whose initializer is `wrapped(E)`.
  const VarDecl *initializedBy(const Expr &E) const;
  bool contains(const Stmt &Outer, const Stmt &Inner) const;
  bool precedes(const Stmt &A, const Stmt &B) const {
    return Places.lookup(&A).Order < Places.lookup(&B).Order;
  }
  /// Each expression that names the variable or field.
  ArrayRef<const Expr *> uses(const ValueDecl &D) const;

private:
  void index(const Stmt *Root);

  struct Place {
    const Stmt *Parent = nullptr;
    size_t Order = 0;
  };
  const FunctionDecl &Function;
  std::vector<const Stmt *> Statements;
  llvm::DenseMap<const Stmt *, Place> Places;
  llvm::DenseMap<const Decl *, SmallVector<const Expr *>> Uses;
};

template <class Node> struct Site {
  const Node *At;
  const FunctionBody *Body;
};

/// A raw token in a branch that the preprocessor skipped.
struct InactiveToken {
  const TokenizedFile *File;
  size_t Index;

  const RawToken &operator[](int Distance) const {
    return (*File)[Index + Distance];
  }
};

class Program {
public:
  Program(ASTContext &Context, ArrayRef<const FunctionDecl *> Functions,
          ArrayRef<SourceRange> Skipped)
      : Context(Context), Functions(Functions), Skipped(Skipped) {}

  ASTContext &context() const { return Context; }
  /// Definitions, with templates before their instantiations. Those in system
  /// headers are here only if the user asked for them.
  ArrayRef<const FunctionDecl *> functions() const { return Functions; }
  const FunctionBody &bodyOf(const FunctionDecl &Definition);

  /// Each call that may reach a function that `Matches`.
  std::vector<Site<CallExpr>>
  callsMatching(llvm::function_ref<bool(const FunctionDecl &)> Matches);
  /// Each call of `Function` or an instantiation, once for each place.
  std::vector<Site<CallExpr>> callsTo(const FunctionDecl &Function);
  /// Whether something other than a call names it, in any scope.
  bool isAddressTaken(const FunctionDecl &Function);
  std::vector<Site<Expr>> usesOf(const ValueDecl &D);

  /// Where inactive `#if` branches spell `Name`, in `Range` or else anywhere
  /// outside system headers.
  std::vector<InactiveToken> inactiveSpellings(StringRef Name,
                                               SourceRange Range = {});
  const TokenizedFile &tokensOf(FileID File);

private:
  ASTContext &Context;
  ArrayRef<const FunctionDecl *> Functions;
  ArrayRef<SourceRange> Skipped;
  std::map<const FunctionDecl *, FunctionBody> Bodies;
  std::map<FileID, TokenizedFile> Files;
  std::optional<llvm::DenseSet<const FunctionDecl *>> AddressTaken;
};

} // namespace clang::tidy::cuda::analysis

#endif
