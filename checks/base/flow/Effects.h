// Whether a statement may write host memory that it does not name, such as a
// global or what a pointer leads to. What is not understood may.
#pragma once

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

class Effects {
public:
  /// `IsOnDevice` tells the pointers that surely lead to device memory.
  Effects(Program &Code, std::function<bool(const Expr &)> IsOnDevice)
      : Code(Code), IsOnDevice(std::move(IsOnDevice)) {}

  /// Of `S` alone, and not of its operands. `Object` is an lvalue; with null,
  /// any object counts that a pointer can reach. A declaration stands for its
  /// destructors too.
  bool mayWrite(const Stmt &S, const FunctionBody &Body, const Expr *Object);

private:
  bool mayCallWrite(const FunctionDecl &Callee,
                    ArrayRef<const Expr *> Arguments, const Expr *Object);
  bool mayAssign(const Expr &Use, const FunctionBody &Body,
                 const Expr *Object) const;
  bool exposesMemory(const Expr &Argument, QualType Parameter) const;
  bool isKnownLibrary(const FunctionDecl &Callee) const;

  Program &Code;
  std::function<bool(const Expr &)> IsOnDevice;
  llvm::DenseSet<std::pair<const Decl *, const Expr *>> Entered;
};

/// A container's method that only looks, such as `std::vector::size`.
bool isLibraryAccessor(const FunctionDecl &Callee);

} // namespace clang::tidy::cuda
