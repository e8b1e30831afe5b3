#include "checks/memory/index-overflow/Products.h"
#include "checks/base/frontend/SharedVariables.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {

constexpr int64_t LargestStride = 1 << 24;

unsigned Products::widthOf(const Expr &E) const {
  return !E.isInstantiationDependent() && E.getType()->isIntegerType()
             ? Context.getIntWidth(E.getType())
             : 0;
}

/// The one value that a helper returns.
static const Expr *resultOf(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const auto *Block =
      Call && Call->getDirectCallee() && Call->getNumArgs() == 0 &&
              runsOnDeviceAlone(*Call->getDirectCallee())
          ? dyn_cast_or_null<CompoundStmt>(Call->getDirectCallee()->getBody())
          : nullptr;
  const auto *Return = Block && Block->size() == 1
                           ? dyn_cast<ReturnStmt>(Block->body_front())
                           : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

const BinaryOperator *Products::findProduct(const Expr &Total, QualType Into,
                                            unsigned Depth) {
  constexpr unsigned Deepest = 4;
  const Expr *Bare = Total.IgnoreParenImpCasts();
  if (const Expr *Held = Depth == Deepest  ? nullptr
                         : resultOf(*Bare) ? resultOf(*Bare)
                         : Into.isNull()   ? nullptr
                                           : body().onlyValueOf(*Bare))
    return findProduct(*Held, Into, Depth + 1);
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  if (!Binary ||
      (Into.isNull() ? widthOf(*Binary) != 32 : widthOf(*Binary) < 32))
    return nullptr;
  if (Binary->isAdditiveOp()) {
    const BinaryOperator *First = findProduct(*Binary->getLHS(), Into, Depth);
    return First ? First : findProduct(*Binary->getRHS(), Into, Depth);
  }
  // A hash is meant to wrap.
  const auto IsHuge = [&](const Expr *Factor) {
    return constantValue(*Factor, Context).value_or(0) > LargestStride;
  };
  // A factor that is cut to 32 bits asks for a product modulo 2^32.
  const auto IsCut = [&](const Expr *Factor) {
    const auto *Cast =
        dyn_cast<ExplicitCastExpr>(Factor->IgnoreParenImpCasts());
    return Cast && widthOf(*Cast) == 32 &&
           Cast->getType()->isUnsignedIntegerType() &&
           widthOf(*Cast->getSubExprAsWritten()) == 64 &&
           !countsBlocks(*Binary);
  };
  // `i / w * w` is at most `i`.
  const auto Undoes = [&](const Expr *Quotient, const Expr *Factor) {
    const auto *Division =
        dyn_cast<BinaryOperator>(&body().resolved(*Quotient));
    return Division && Division->getOpcode() == BO_Div &&
           widthOf(*Division) == 32 &&
           isSameExpression(*Division->getRHS(), *Factor, Context);
  };
  if ((isInnerExtent(*Binary->getLHS()) && isInnerExtent(*Binary->getRHS())) ||
      IsCut(Binary->getLHS()) || IsCut(Binary->getRHS()) ||
      Undoes(Binary->getLHS(), Binary->getRHS()) ||
      Undoes(Binary->getRHS(), Binary->getLHS()))
    return nullptr;
  const bool Multiplies =
      Binary->getOpcode() == BO_Mul ||
      (Binary->getOpcode() == BO_Shl &&
       constantValue(*Binary->getRHS(), Context) &&
       builtinVariableIn(*Binary->getLHS()->IgnoreParenImpCasts()));
  return Multiplies && !IsHuge(Binary->getLHS()) && !IsHuge(Binary->getRHS()) &&
                 Numbers.exceeds(Numbers.of(*Binary, body()),
                                 Into.isNull() ? Binary->getType() : Into)
             ? Binary
             : nullptr;
}

unsigned Products::countUnknownFactors(const Expr &E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
  if (Binary && Binary->getOpcode() == BO_Mul)
    return countUnknownFactors(*Binary->getLHS()) +
           countUnknownFactors(*Binary->getRHS());
  return Numbers.exactly(E, body()) ? 0 : 1;
}

bool Products::widen(const Expr &Total, QualType Wide, FixBuilder &Repair,
                     bool IsNeeded, bool KeepsSign) {
  const auto *Binary = dyn_cast<BinaryOperator>(Total.IgnoreParenImpCasts());
  if (widthOf(*Total.IgnoreParenImpCasts()) == 64)
    return true;
  if (Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul ||
                 Binary->getOpcode() == BO_Shl)) {
    // An unsigned part may stand for a negative number only while the whole
    // wraps with it.
    KeepsSign |= Binary->getType()->isUnsignedIntegerType() &&
                 (Binary->getOpcode() == BO_Sub ||
                  llvm::any_of(Binary->children(), [&](const Stmt *Part) {
                    const Expr &Written =
                        *cast<Expr>(Part)->IgnoreParenImpCasts();
                    return Written.getType()->isSignedIntegerType() &&
                           constantValue(Written, Context).value_or(-1) < 0;
                  }));
    const bool IsRightWide = widen(*Binary->getRHS(), Wide, Repair);
    return widen(*Binary->getLHS(), Wide, Repair,
                 !IsRightWide && (IsNeeded || (!Binary->isAdditiveOp() &&
                                               findProduct(*Binary))),
                 !IsRightWide && KeepsSign) ||
           IsRightWide;
  }
  // The product is elsewhere, where others may use it.
  if (findProduct(Total, Context.IntTy) &&
      widthOf(*Total.IgnoreParenImpCasts()) == 32 && !IsNeeded)
    Repair.abandon();
  if (!IsNeeded && !KeepsSign)
    return false;
  const bool HasParentheses = isa<ParenExpr>(Total.IgnoreImpCasts());
  Repair.insertBefore(Total.getSourceRange(),
                      "static_cast<" + spellType(Wide, Context) +
                          (HasParentheses ? ">" : ">("));
  if (!HasParentheses)
    Repair.insertAfter(Total.getSourceRange(), ")");
  return true;
}

QualType Products::spellable(QualType Type) const {
  if (!isa<PredefinedSugarType, BuiltinType>(Type))
    return Type.getUnqualifiedType();
  const auto *Size = Context.getTranslationUnitDecl()
                         ->lookup(&Context.Idents.get("size_t"))
                         .find_first<TypedefNameDecl>();
  return Size && Context.hasSameUnqualifiedType(Type, Size->getUnderlyingType())
             ? Context.getTypeDeclType(static_cast<const TypeDecl *>(Size))
             : Type.getCanonicalType().getUnqualifiedType();
}

bool Products::comesFrom(const Expr &E,
                         llvm::function_ref<bool(const Stmt &)> Matches) {
  llvm::SetVector<const Expr *> Values;
  Values.insert(&E);
  for (size_t Next = 0; Next < Values.size(); ++Next)
    if (anyStatement(Values[Next], [&](const Stmt &S) {
          const auto *Name = dyn_cast<DeclRefExpr>(&S);
          const auto *Variable =
              Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
          // A pointer that moves stays in its kind of memory.
          if (const Expr *Held = !Variable ? nullptr
                                 : Variable->getType()->isPointerType() &&
                                         Variable->isLocalVarDecl() &&
                                         Variable->getInit()
                                     ? Variable->getInit()
                                     : body().onlyValueOf(*Name))
            Values.insert(Held);
          return Matches(S);
        }))
      return true;
  return false;
}

bool Products::isInnerExtent(const Expr &Count) {
  if (const ValueDecl *Named = namedDecl(Count)) {
    const SmallVector<std::string> Words = wordsOf(nameOf(*Named));
    const auto HasAny = [&](ArrayRef<StringRef> Wanted) {
      return llvm::any_of(Words, [&](StringRef Word) {
        return llvm::is_contained(Wanted, Word);
      });
    };
    if (HasAny({"head", "heads", "hidden", "experts", "channels", "vocab",
                "topk"}) &&
        !HasAny({"stride", "offset", "total"}))
      return true;
  }
  const auto *Call = dyn_cast<CXXMemberCallExpr>(&body().resolved(Count));
  return Call && Call->getNumArgs() == 1 &&
         !calleeName(*Call).contains_insensitive("stride") &&
         constantValue(*Call->getArg(0), Context).value_or(0) != 0;
}

bool Products::isSmallBuffer(const Expr &Buffer) {
  return Buffer.IgnoreParenImpCasts()->getType()->isConstantArrayType() ||
         comesFrom(Buffer, [](const Stmt &S) {
           const auto *Name = dyn_cast<DeclRefExpr>(&S);
           const auto *Variable =
               Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
           return Variable && isShared(*Variable) &&
                  Variable->hasExternalStorage();
         });
}

bool isOfGrid(const Stmt &S) {
  const auto Builtin = builtinVariableIn(S);
  return Builtin &&
         (Builtin->first == "blockIdx" || Builtin->first == "gridDim");
}

} // namespace clang::tidy::cuda
