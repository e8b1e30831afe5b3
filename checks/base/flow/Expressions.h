// Questions about one expression or name. They work in templates too.

#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::tidy::cuda {

/// Visits `Root` and all below it, parents first.
void forEachStatement(const Stmt *Root,
                      llvm::function_ref<void(const Stmt &)> Visit);
/// The same for a definition: a constructor's initializers, then the body.
void forEachStatement(const FunctionDecl &Definition,
                      llvm::function_ref<void(const Stmt &)> Visit);
bool anyStatement(const Stmt *Root,
                  llvm::function_ref<bool(const Stmt &)> Matches);

/// The callee, or in a template each overload that takes as many arguments.
SmallVector<const FunctionDecl *, 2> possibleCallees(const CallExpr &Call,
                                                     ASTContext &Context);
/// The parameter that receives argument `Index`, if there is one.
const ParmVarDecl *parameterFor(const CallExpr &Call,
                                const FunctionDecl &Callee, unsigned Index);
/// The position of `Argument`, or the number of arguments if it is none.
unsigned positionOf(const CallExpr &Call, const Expr &Argument);

/// What is written between `<<<` and `>>>`: the grid, the block, and perhaps
/// the shared memory and the stream. Empty for a call that is no launch.
ArrayRef<const Expr *> launchArguments(const CallExpr &Call);

/// Whether each possible callee takes `Argument` by value or as const.
bool takesCopy(const CallExpr &Call, const Expr &Argument, ASTContext &Context);
bool isCopyOrConst(QualType Type);

/// The name that `Call` calls, resolved or not; empty if it has none.
StringRef calleeName(const CallExpr &Call);

/// In a template, an operator may be built in or a call. `OO_None` if neither.
OverloadedOperatorKind operatorOf(const Stmt *S);

/// Parentheses, or a node that clang adds around a value.
inline bool isTransparent(const Stmt *S) {
  return isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr,
                         MaterializeTemporaryExpr, CXXBindTemporaryExpr>(S);
}

/// The operand of `&`, under any casts.
const Expr *addressedBy(const Expr &E);

/// One declaration for a function, its redeclarations and its instantiations.
const FunctionDecl *asWritten(const FunctionDecl &Function);

/// The variable or field that `E` names, under parentheses and implicit casts.
const ValueDecl *namedDecl(const Expr &E);
std::optional<int64_t> constantValue(const Expr &E, const ASTContext &Context);
/// Whether both are the same operations on the same declarations.
bool isSameExpression(const Expr &A, const Expr &B, const ASTContext &Context);
/// Whether `E` can take a prefix or postfix operator without parentheses.
bool bindsTightly(const Expr &E);
/// `sizeof(Type)`, or 0 if it has none yet.
int64_t sizeInBytes(QualType Type, const ASTContext &Context);

/// The class, alias or template that `Type` names, if any, and where.
std::pair<const NamedDecl *, SourceLocation> namedType(TypeLoc Type);

/// `threadIdx` and its kin.
bool isBuiltinVariable(const ValueDecl &Named);
/// The name and the axis, if `S` is a member of one.
std::optional<std::pair<StringRef, unsigned>> builtinVariableIn(const Stmt &S);

/// Empty for operators, constructors and unnamed declarations.
StringRef nameOf(const NamedDecl &D);
/// Whether `Name` is the innermost namespace around `D`, inline ones aside.
bool isInNamespace(const Decl &D, StringRef Name);
/// A kernel, or a `__device__` function that is not `__host__` too.
bool runsOnDeviceAlone(const FunctionDecl &Function);
/// Clang makes lambdas and constexpr functions `__device__` unasked, so only a
/// written attribute counts.
bool mayRunOnDevice(const FunctionDecl &Function);
/// Whether one of cufetch's headers declares `D`.
bool isInRuntime(const Decl &D);
/// Whether the toolkit, the compiler, the prelude or cufetch declares this
/// global function, rather than the program.
bool isCudaFunction(const FunctionDecl &Function);

/// As a fix writes it: without `const`.
inline std::string spellType(QualType Type, const ASTContext &Context) {
  return Type.getUnqualifiedType().getAsString(Context.getPrintingPolicy());
}
std::string quoted(QualType Type, const ASTContext &Context);

} // namespace clang::tidy::cuda
