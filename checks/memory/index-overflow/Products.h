// The products of one function that may not fit 32 bits, and how to widen them.

#pragma once

#include "checks/base/check/Check.h"
#include "checks/base/flow/Ranges.h"

namespace clang::tidy::cuda {

/// A member of `blockIdx` or `gridDim`.
bool isOfGrid(const Stmt &S);

class Products {
protected:
  Products(const FunctionDecl &Function, Unit &Code)
      : Function(Function), Code(Code), Context(Code.Context),
        Numbers(Code.ranges()) {}

  const FunctionBody &body() { return Code.bodyOf(Function); }
  /// 0 if it is no integer.
  unsigned widthOf(const Expr &E) const;
  /// A product of 32 bits among the summands that may not fit its type. With
  /// `Into`, any that may not fit that, also by way of variables.
  const BinaryOperator *findProduct(const Expr &Total, QualType Into = {},
                                    unsigned Depth = 0);
  unsigned countUnknownFactors(const Expr &E);
  /// Whether a part of it matches, also by way of variables.
  bool comesFrom(const Expr &E, llvm::function_ref<bool(const Stmt &)> Matches);
  bool countsBlocks(const Expr &E) { return comesFrom(E, isOfGrid); }
  /// A tensor's `size(1)`, or a name such as `head_dim`. Such an axis is short,
  /// whatever its type.
  bool isInnerExtent(const Expr &Count);
  /// An array of fixed size, or a pointer into shared memory.
  bool isSmallBuffer(const Expr &Buffer);
  /// Widens a factor of each product in it that may overflow. Returns whether
  /// that makes the whole wide.
  bool widen(const Expr &Total, QualType Wide, FixBuilder &Repair,
             bool IsNeeded = false, bool KeepsSign = false);
  /// `sizeof` has a type that no program can spell, and `unsigned long` has 32
  /// bits on Windows. Both become `size_t`.
  QualType spellable(QualType Type) const;

  const FunctionDecl &Function;
  Unit &Code;
  const ASTContext &Context;
  Ranges &Numbers;
};

} // namespace clang::tidy::cuda
