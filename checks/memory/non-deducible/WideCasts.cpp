#include "checks/memory/non-deducible/Suspect.h"

namespace clang::tidy::cuda {
namespace {

/// Follows a pointer parameter through the calls that it is passed to.
class WideCastSearch {
public:
  explicit WideCastSearch(const FunctionDecl &Function)
      : Context(Function.getASTContext()) {
    for (const ParmVarDecl *Parameter : Function.parameters())
      if (Parameter->getType()->isPointerType())
        follow(Function, *Parameter);
  }

  const Expr *uncheckedCast() const { return TestsAlignment ? nullptr : Cast; }

private:
  void follow(const FunctionDecl &Function, const ParmVarDecl &Pointer) {
    if (!Followed.insert(&Pointer).second)
      return;
    const auto IsPointer = [&](const Expr *E) {
      return anyStatement(E, [&](const Stmt &S) {
        const auto *Name = dyn_cast<DeclRefExpr>(&S);
        return Name && Name->getDecl() == &Pointer;
      });
    };
    forEachStatement(Function.getBody(), [&](const Stmt &S) {
      if (const auto *Conversion = dyn_cast<ExplicitCastExpr>(&S)) {
        const Expr *Operand = Conversion->getSubExprAsWritten();
        if (Operand->getType()->isArithmeticType() || !IsPointer(Operand))
          return;
        TestsAlignment |= Conversion->getType()->isIntegerType();
        if (!Cast && isWider(Conversion->getType(), Pointer.getType()))
          Cast = Conversion;
      }
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        for (unsigned Index = 0; Index < Call->getNumArgs(); ++Index)
          if (IsPointer(Call->getArg(Index)))
            followCall(*Call, Index);
    });
  }

  void followCall(const CallExpr &Call, unsigned Index) {
    for (const FunctionDecl *Callee : possibleCallees(Call, Context)) {
      TestsAlignment |= nameOf(*Callee).contains_insensitive("aligned") &&
                        Callee->getReturnType()->isBooleanType();
      const FunctionDecl *Definition = asWritten(*Callee)->getDefinition();
      if (const ParmVarDecl *Parameter =
              Definition ? parameterFor(Call, *Definition, Index) : nullptr)
        follow(*Definition, *Parameter);
    }
  }

  bool isWider(QualType To, QualType From) const {
    if (!To->isPointerType() || !From->isPointerType())
      return false;
    const QualType Wide = To->getPointeeType(), Item = From->getPointeeType();
    const auto Alignment = [&](QualType Type) {
      return Context.getTypeAlignInChars(Type).getQuantity();
    };
    if (Context.hasSameUnqualifiedType(Wide, Item))
      return false;
    if (Wide->isDependentType())
      return Wide.getAsString().find("remove_c") == std::string::npos;
    if (!sizeInBytes(Wide, Context))
      return false;
    return Alignment(Wide) > (sizeInBytes(Item, Context) ? Alignment(Item) : 4);
  }

  ASTContext &Context;
  llvm::DenseSet<const ParmVarDecl *> Followed;
  const Expr *Cast = nullptr;
  bool TestsAlignment = false;
};

} // namespace

const Expr *findUncheckedCast(const FunctionDecl &Function) {
  return WideCastSearch(Function).uncheckedCast();
}

} // namespace clang::tidy::cuda
