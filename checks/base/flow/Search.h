// The one walk over an AST. A check names the nodes that it wants by type and
// matcher, and is told what encloses each. (`MatchFinder` would tell that only
// from a map of all parents, which over Thrust costs as much as the parse.)

#pragma once

#include "clang/ASTMatchers/ASTMatchFinder.h"

namespace clang::tidy::cuda {

/// What encloses the node that a search has reached.
struct Surroundings {
  /// Outermost first, ending with the current node. A null marks where a
  /// declaration begins.
  std::vector<const Stmt *> Statements;
  std::vector<const Decl *> Declarations;

  /// The statement `Steps` above the current one, within its declaration.
  const Stmt *above(size_t Steps) const;
  /// The first step from `Steps` on that is no parenthesis, copy or implicit
  /// node.
  size_t skipImplicit(size_t Steps) const;
  /// What uses the value of the current expression.
  const Stmt *user() const { return above(skipImplicit(1)); }
  /// The function whose body this is; null in a default argument or a member's
  /// initializer.
  const FunctionDecl *function() const;
  /// Clang makes lambdas and constexpr functions `__device__` unasked, so only
  /// a written attribute counts.
  bool isOnDevice() const;
  /// In a function of which the linker keeps one copy for all units.
  bool isInMergedCode() const;
};

/// Visits parents before their children, and templates' instantiations too.
class Search {
public:
  explicit Search(ASTContext &Context) : Context(Context) {}

  Surroundings Around;
  /// Whether to look at a declaration and all that it holds.
  std::function<bool(const Decl &)> Enters;
  /// Lambdas' classes, defaulted members, and what a range `for` stands for.
  bool VisitsImplicitCode = false;

  /// Calls `Visit` for each `Node`: a kind of declaration, statement or
  /// `TypeLoc`.
  template <class Node, class Visitor> void on(const Visitor &Visit) {
    if constexpr (std::is_base_of_v<TypeLoc, Node>)
      OnType.emplace_back([Visit](TypeLoc Type) {
        if (const auto Found = Type.getAs<Node>())
          Visit(Found);
      });
    else
      visitorsOf(static_cast<const Node *>(nullptr))
          .emplace_back([Visit](const auto &Any) {
            if (const auto *Found = dyn_cast<Node>(&Any))
              Visit(*Found);
          });
  }

  /// The same, for those that match.
  template <class Node, class Matcher, class Visitor>
  void on(const Matcher &Wanted, const Visitor &Visit) {
    on<Node>([this, Wanted, Visit](const Node &Found) {
      if (!ast_matchers::match(Wanted, Found, Context).empty())
        Visit(Found);
    });
  }

  void run(ArrayRef<Decl *> Roots);

private:
  class Walker;
  auto &visitorsOf(const Decl *) { return OnDeclaration; }
  auto &visitorsOf(const Stmt *) { return OnStatement; }

  ASTContext &Context;
  std::vector<std::function<void(const Decl &)>> OnDeclaration;
  std::vector<std::function<void(const Stmt &)>> OnStatement;
  std::vector<std::function<void(TypeLoc)>> OnType;
};

} // namespace clang::tidy::cuda
