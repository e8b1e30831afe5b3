// Questions about one expression or name. They work in templates too.

#ifndef CUDA_TIDY_CHECKS_ANALYSIS_EXPRESSIONS_H
#define CUDA_TIDY_CHECKS_ANALYSIS_EXPRESSIONS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include <optional>
#include <string>

namespace clang::tidy::cuda::analysis {

/// Visits `Root` and all below it, parents first.
void forEachStatement(const Stmt *Root,
                      llvm::function_ref<void(const Stmt &)> Visit);
bool anyStatement(const Stmt *Root,
                  llvm::function_ref<bool(const Stmt &)> Matches);

/// The callee, or in a template each overload that takes as many arguments.
SmallVector<const FunctionDecl *, 2> possibleCallees(const CallExpr &Call,
                                                     ASTContext &Context);
/// The parameter that receives argument `Index`, if there is one.
const ParmVarDecl *parameterFor(const CallExpr &Call,
                                const FunctionDecl &Callee, unsigned Index);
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

/// Empty for operators, constructors and unnamed declarations.
StringRef nameOf(const NamedDecl &D);
/// Whether `Name` is the innermost namespace around `D`, inline ones aside.
bool isInNamespace(const Decl &D, StringRef Name);
/// Whether one of cufetch's headers declares `D`.
bool isInRuntime(const Decl &D);
/// Whether the toolkit, the compiler, the prelude or cufetch declares this
/// global function, rather than the program.
bool isCudaFunction(const FunctionDecl &Function);
/// The lower-case words of `threadLoad`, `ThreadLoad` or `thread_load`.
SmallVector<std::string> wordsOf(StringRef Name);

/// Where `Range` stands in a file. Invalid if a macro's body supplies a part.
CharSourceRange writtenRange(SourceRange Range, const ASTContext &Context);
/// The text of `writtenRange`, or nothing.
StringRef writtenText(SourceRange Range, const ASTContext &Context);
std::string quoted(QualType Type, const ASTContext &Context);

} // namespace clang::tidy::cuda::analysis

#endif
