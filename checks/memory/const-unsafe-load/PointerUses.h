// Proves that a pointer is only read through, and plans the edits that let it
// be const.

#pragma once

#include "checks/base/edit/FixBuilder.h"
#include "checks/base/flow/Program.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {

bool pointsToConst(QualType Type);
bool pointsToMutable(QualType Type);
/// Also for `p + i` and `&p[i]` in a template, which have no type yet.
QualType pointerTypeOf(const Expr &Pointer);

class PointerUses {
public:
  /// With `StopAtLibrary`, a library's load ends the search and is recorded in
  /// `Loads`, whether or not it takes const.
  PointerUses(Program &Code, bool StopAtLibrary)
      : Repair(Code.Places), Code(Code), StopAtLibrary(StopAtLibrary) {}

  /// Whether every use of the parameter, or of the cast's result, only reads.
  /// The members below mean something only if so.
  bool onlyReads(const ParmVarDecl &Parameter, const FunctionBody &Body);
  bool onlyReads(const ExplicitCastExpr &Cast, const FunctionBody &Body);

  /// Adds const to the casts and local variables that the pointer passes.
  FixBuilder Repair;
  /// Whether memory is read at all.
  bool Reads = false;
  /// Callees' parameters that must become const too.
  llvm::SetVector<const ParmVarDecl *> Needs;
  llvm::SetVector<const CallExpr *> Loads;

private:
  bool followVariable(const VarDecl &Variable, const FunctionBody &Body);
  bool followPointer(const Expr &Pointer, const FunctionBody &Body);
  bool followCast(const ExplicitCastExpr &Cast, const FunctionBody &Body);
  bool followArgument(const CallExpr &Call, const Expr &Argument,
                      const FunctionBody &Body);
  bool followObject(const Expr &Object, const FunctionBody &Body);
  void keepConst(const ExplicitCastExpr &Cast, const FunctionBody &Body);

  Program &Code;
  bool StopAtLibrary;
  /// Within a callee that takes any iterator, which must need no edit.
  unsigned CalleeDepth = 0;
  llvm::DenseSet<const VarDecl *> Followed;
};

/// Makes the pointee of a written pointer type const.
void addConst(const TypeSourceInfo *Type, FixBuilder &Repair);

} // namespace clang::tidy::cuda
