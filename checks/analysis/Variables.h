// What a function does to its variables, and in which order.

#ifndef CUDA_TIDY_CHECKS_ANALYSIS_VARIABLES_H
#define CUDA_TIDY_CHECKS_ANALYSIS_VARIABLES_H

#include "checks/analysis/Program.h"

namespace clang::tidy::cuda::analysis {

/// Whether this use of an lvalue assigns it, or lets other code do so.
bool mayChange(const Expr &Use, const FunctionBody &Body);
/// The operand of `&`, under any casts.
const Expr *addressedBy(const Expr &E);
/// The initializer or the one assignment of the local variable that `E` names.
const Expr *onlyValueOf(const Expr &E, const FunctionBody &Body);
/// `E` without casts, and with local variables replaced by their only value.
const Expr &resolved(const Expr &E, const FunctionBody &Body);

/// Whether `Later` runs only after `Earlier` has.
bool dominates(const Stmt &Earlier, const Stmt &Later,
               const FunctionBody &Body);
/// Whether `S` may run after `From`, which dominates `To`, and before `To`.
bool mayRunBetween(const Stmt &S, const Stmt &From, const Stmt &To,
                   const FunctionBody &Body);
/// Whether one loop holds both.
bool shareLoop(const Stmt &A, const Stmt &B, const FunctionBody &Body);

} // namespace clang::tidy::cuda::analysis

#endif
