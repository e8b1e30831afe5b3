#include "checks/texture/bind/BindTextureSizeCheck.h"
#include "checks/analysis/Variables.h"
#include "checks/texture/bind/Allocation.h"
#include "checks/texture/bind/UnusedSize.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

using namespace analysis;

namespace {

constexpr int64_t WidestTexel = 16;
constexpr llvm::StringLiteral BindsToTheEnd =
    "reaches to the end of the allocation, which fails for a pointer into a "
    "large pool";

using Factors = SmallVector<const Expr *, 4>;

const UnaryExprOrTypeTraitExpr *asSizeof(const Stmt &S) {
  const auto *Operator = dyn_cast<UnaryExprOrTypeTraitExpr>(&S);
  return Operator && Operator->getKind() == UETT_SizeOf ? Operator : nullptr;
}

bool involvesSizeof(const Expr &E, const FunctionBody &Body) {
  return anyStatement(&E, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable)
      return asSizeof(S) != nullptr;
    if (const Expr *Value = onlyValueOf(*Name, Body))
      return involvesSizeof(*Value, Body);
    // A global, or a variable that is computed in steps.
    const auto IsSizeof = [](const Stmt &Part) { return asSizeof(Part); };
    return anyStatement(Variable->getAnyInitializer(), IsSizeof) ||
           llvm::any_of(Body.uses(*Variable), [&](const Expr *Use) {
             return mayChange(*Use, Body) &&
                    anyStatement(Body.user(*Use), IsSizeof);
           });
  });
}

/// The operands of a product. A variable that holds a byte count is opened too.
Factors factorsOf(const Expr &E, const FunctionBody &Body) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const Expr *Value = onlyValueOf(*Bare, Body);
      Value && involvesSizeof(*Value, Body))
    return factorsOf(*Value, Body);
  const auto *Product = dyn_cast<BinaryOperator>(Bare);
  if (!Product || Product->getOpcode() != BO_Mul)
    return {Bare};
  Factors Result = factorsOf(*Product->getLHS(), Body);
  Result.append(factorsOf(*Product->getRHS(), Body));
  return Result;
}

bool meansNoSize(const Expr &Size, const ASTContext &Context) {
  const std::optional<int64_t> Value = constantValue(Size, Context);
  return Value == -1 || Value == int64_t{UINT32_MAX};
}

/// Everything that is known of one linear bind's size.
class SizeReview {
public:
  SizeReview(const Bind &Use, Program &Code, ProgramCheck &Check)
      : Use(Use), Body(*Use.Body), Code(Code), Context(Code.context()),
        Check(Check), Last(Use.lastArgument()) {}

  void run(uint64_t MaxTexels) {
    if (&Last != &Use.pointer() && Last.isTypeDependent())
      return;
    const bool HasSize =
        &Last != &Use.pointer() && Last.getType()->isIntegerType();
    if (!HasSize) {
      Finding Found =
          start(Use.Call->getBeginLoc(), "bind with no size " + BindsToTheEnd);
      supplySize(Found, /*Replaces=*/false);
      finish(Found);
    } else if (meansNoSize(resolved(Last, Body), Context) ||
               meansNoSize(Last, Context)) {
      Finding Found =
          start(Last.getBeginLoc(),
                "this size means no size: the bind " + BindsToTheEnd);
      supplySize(Found, /*Replaces=*/true);
      finish(Found);
    } else if (!findWideConstant(MaxTexels) && !findSizeofPointer()) {
      findElementCount();
      findDefaultedSize();
    }
  }

private:
  Finding start(SourceLocation Loc, const Twine &Message) const {
    Finding Found(Loc, Message, Context);
    Found.IsInTemplate = Use.isInTemplate();
    return Found;
  }

  void finish(Finding &Found) {
    if (!Use.isEditable())
      Found.Repair.abandon();
    Check.report(std::move(Found));
  }

  void supplySize(Finding &Found, bool Replaces) {
    const auto Pass = [&](const Twine &Size) {
      if (Replaces)
        Found.Repair.replace(Last.getSourceRange(), Size);
      else
        Found.Repair.insertAfter(Last.getSourceRange(), ", " + Size);
    };
    const std::optional<Allocation> Source = findAllocation(Use, Code);
    const bool HasSize = Source && !Source->SizeText.empty();
    if (HasSize && Source->IsProven) {
      Found.note(Source->Call->getBeginLoc(), "the pointer is allocated here");
      Pass(Source->SizeText);
    } else if (const auto Unused = findUnusedSize(Use, Code)) {
      Found.suggest(Unused->Parameter->getBeginLoc(),
                    "'" + Unused->Name +
                        "' is never used; pass it to the bind if it is the "
                        "size in bytes");
      Found.Repair = Unused->Delivery;
      Pass(Unused->Name);
    } else if (HasSize) {
      Found.suggest(
          Source->Call->getBeginLoc(),
          "pass this allocation's size, if it still holds at the bind");
      Pass(Source->SizeText);
    }
  }

  bool findWideConstant(uint64_t MaxTexels) {
    const std::optional<int64_t> Bytes =
        constantValue(resolved(Last, Body), Context);
    const int64_t Known = sizeInBytes(Use.Texel, Context);
    const uint64_t Texels = static_cast<uint64_t>(Bytes.value_or(0)) /
                            (Known ? Known : WidestTexel);
    if (Texels <= MaxTexels || (!Known && Use.isInTemplate()))
      return false;
    Finding Found = start(
        Last.getBeginLoc(),
        Twine("this size is ") + (Known ? "" : "at least ") + Twine(Texels) +
            " texels, and a linear texture holds at most " + Twine(MaxTexels));
    // The allocation helps only if it is visibly smaller.
    const std::optional<Allocation> Source = findAllocation(Use, Code);
    if (Source && Source->Bytes &&
        constantValue(resolved(*Source->Bytes, *Source->Body), Context)
                .value_or(0) < Bytes.value_or(0)) {
      supplySize(Found, /*Replaces=*/true);
      if (!Found.Suggestion && !constantValue(*Source->Bytes, Context))
        Found.suggest(Last.getBeginLoc(), "bind only what was allocated");
    }
    finish(Found);
    return true;
  }

  /// What the bound pointer points to, before it became `const void *`.
  QualType itemType() const {
    const QualType Type = Use.pointer().IgnoreParenCasts()->getType();
    return Type->isPointerType() ? Type->getPointeeType() : QualType();
  }

  bool findSizeofPointer() {
    const Factors Parts = factorsOf(Last, Body);
    const auto Culprit = llvm::find_if(Parts, [&](const Expr *Part) {
      const UnaryExprOrTypeTraitExpr *Sizeof = asSizeof(*Part);
      if (!Sizeof || !Sizeof->getTypeOfArgument()->isPointerType())
        return false;
      // A product is right where an item is as large as a pointer.
      const QualType Pointer = Sizeof->getTypeOfArgument();
      const QualType Item = itemType().isNull() ? Use.Texel : itemType();
      return Parts.size() == 1 ? !Sizeof->isArgumentType() ||
                                     sizeInBytes(Item, Context) !=
                                         sizeInBytes(Pointer, Context)
                               : !Pointer->isDependentType() &&
                                     sizeInBytes(Item, Context) !=
                                         sizeInBytes(Pointer, Context);
    });
    if (Culprit == Parts.end())
      return false;

    const UnaryExprOrTypeTraitExpr &Sizeof = *asSizeof(**Culprit);
    Finding Found = start(Last.getBeginLoc(),
                          "this size is computed from the size of a pointer, "
                          "not of the data that it points to");
    const std::optional<Allocation> Source = findAllocation(Use, Code);
    const bool SharesTheFault =
        Source && Source->Bytes &&
        llvm::any_of(factorsOf(*Source->Bytes, *Source->Body),
                     [&](const Expr *Part) {
                       return isSameExpression(*Part, Sizeof, Context);
                     });
    const bool IsWholeAllocation =
        Source && Source->Bytes && Source->IsProven &&
        leftOver(factorsOf(*Source->Bytes, *Source->Body), Parts, &Sizeof);
    if (!SharesTheFault && (Parts.size() == 1 || IsWholeAllocation))
      supplySize(Found, /*Replaces=*/true);
    if (!Found.Repair.isUsable() && Parts.size() > 1 &&
        !Sizeof.isArgumentType() && !SharesTheFault &&
        !Sizeof.getTypeOfArgument()->isVoidPointerType()) {
      Found.suggest(Sizeof.getBeginLoc(), "take the size of an item");
      Found.Repair.insertBefore(
          Sizeof.getArgumentExpr()->IgnoreParens()->getSourceRange(), "*");
    }
    finish(Found);
    return true;
  }

  /// The `sizeof` by which `Bytes` exceeds `Count`, if they differ by no more.
  const Expr *leftOver(Factors Bytes, const Factors &Count,
                       const Expr *Ignored = nullptr) const {
    for (const Expr *Part : Count) {
      if (Part == Ignored)
        continue;
      auto *Same = llvm::find_if(Bytes, [&](const Expr *Other) {
        return isSameExpression(*Part, *Other, Context);
      });
      if (Same == Bytes.end())
        return nullptr;
      Bytes.erase(Same);
    }
    return Bytes.size() == 1 && asSizeof(*Bytes[0]) &&
                   constantValue(*Bytes[0], Context).value_or(0) > 1
               ? Bytes[0]
               : nullptr;
  }

  /// Whether the function hands the same size to CUDA as bytes elsewhere.
  bool isUsedAsBytes() const {
    return llvm::any_of(Body.statements(), [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      return Callee &&
             (nameOf(*Callee).starts_with("cudaMalloc") ||
              nameOf(*Callee).starts_with("cudaMem")) &&
             llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
               return isSameExpression(*Argument, Last, Context);
             });
    });
  }

  bool looksLikeCount(int64_t ItemSize) {
    const Factors Count = factorsOf(Last, Body);
    if (llvm::any_of(Body.statements(), [&](const Stmt *S) {
          const auto *Product = dyn_cast<BinaryOperator>(S);
          const Expr *Unit = Product && Product->getOpcode() == BO_Mul
                                 ? leftOver(factorsOf(*Product, Body), Count)
                                 : nullptr;
          return Unit && constantValue(*Unit, Context) == ItemSize;
        }))
      return true;

    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&resolved(Last, Body))) {
      const auto *Container = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Call->getRecordDecl());
      return Call->getMethodDecl() &&
             nameOf(*Call->getMethodDecl()) == "size" && Container &&
             nameOf(*Container).contains("vector") &&
             Container->getTemplateArgs()[0].getKind() ==
                 TemplateArgument::Type &&
             sizeInBytes(Container->getTemplateArgs()[0].getAsType(),
                         Context) == ItemSize;
    }

    // Only a name is left to go by, so the callers must not contradict it.
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(namedDecl(Last));
    if (!Parameter || sizeInBytes(itemType(), Context) != ItemSize)
      return false;
    const SmallVector<std::string> Words = wordsOf(nameOf(*Parameter));
    const auto IsCountWord = [](StringRef Word) {
      return llvm::is_contained({"n", "num", "count", "element", "elements",
                                 "elems", "items", "texels"},
                                Word);
    };
    const unsigned Index = Parameter->getFunctionScopeIndex();
    return llvm::any_of(Words, IsCountWord) &&
           !nameOf(*Parameter).contains_insensitive("byte") &&
           !nameOf(*Parameter).contains_insensitive("size") &&
           llvm::none_of(Body.uses(*Parameter),
                         [&](const Expr *E) { return mayChange(*E, Body); }) &&
           llvm::none_of(Code.callsTo(Body.function()), [&](const auto &Call) {
             if (Index >= Call.At->getNumArgs())
               return false;
             const Expr &Given = *Call.At->getArg(Index);
             return involvesSizeof(Given, *Call.Body) ||
                    writtenText(Given.getSourceRange(), Context)
                        .contains_insensitive("byte");
           });
  }

  void findElementCount() {
    if (Use.isInTemplate() || involvesSizeof(Last, Body) ||
        constantValue(Last, Context) == 0)
      return;
    Finding Found = start(Last.getBeginLoc(),
                          "this size counts elements, but a bind takes bytes");
    const auto MultiplyBy = [&](const Twine &Unit) {
      const auto *Binary = dyn_cast<BinaryOperator>(Last.IgnoreImpCasts());
      const bool IsBare = bindsTightly(Last) ||
                          isa<CStyleCastExpr>(Last.IgnoreImpCasts()) ||
                          (Binary && Binary->isMultiplicativeOp());
      if (!IsBare)
        Found.Repair.insertBefore(Last.getSourceRange(), "(");
      Found.Repair.insertAfter(Last.getSourceRange(),
                               (IsBare ? " * " : ") * ") + Unit);
    };

    const std::optional<Allocation> Source = findAllocation(Use, Code);
    const Expr *Unit = Source && Source->Bytes
                           ? leftOver(factorsOf(*Source->Bytes, *Source->Body),
                                      factorsOf(Last, Body))
                           : nullptr;
    if (Source && Unit) {
      const StringRef Text = writtenText(Unit->getSourceRange(), Context);
      Found.note(Source->Call->getBeginLoc(), "the pointer is allocated here");
      if (!Text.empty() && !Source->SizeText.empty())
        MultiplyBy(Text);
      if (!Source->IsProven && Found.Repair.isUsable())
        Found.suggest(Last.getBeginLoc(), "multiply it by the size of an item");
      finish(Found);
      return;
    }

    const int64_t Pointee = sizeInBytes(itemType(), Context);
    const int64_t ItemSize =
        Pointee ? Pointee : sizeInBytes(Use.Texel, Context);
    if (ItemSize <= 1 || constantValue(Last, Context) || isUsedAsBytes() ||
        !looksLikeCount(ItemSize))
      return;
    const Expr &Pointer = *Use.pointer().IgnoreParenCasts();
    MultiplyBy(Pointee && namedDecl(Pointer)
                   ? ("sizeof(*" +
                      writtenText(Pointer.getSourceRange(), Context) + ")")
                         .str()
                   : "sizeof(" +
                         (Pointee ? itemType() : Use.Texel)
                             .getUnqualifiedType()
                             .getAsString(Context.getPrintingPolicy()) +
                         ")");
    Found.suggest(Last.getBeginLoc(), "multiply it by the size of an item");
    finish(Found);
  }

  /// A wrapper's `size_t bytes = size_t(-1)`, which a caller leaves as it is.
  void findDefaultedSize() {
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(namedDecl(Last));
    if (!Parameter ||
        llvm::any_of(Body.uses(*Parameter), [&](const Expr *Other) {
          return !Body.contains(Last, *Other);
        }))
      return;
    const unsigned Index = Parameter->getFunctionScopeIndex();
    for (const auto &[Call, Caller] : Code.callsTo(Body.function())) {
      if (Index >= Call->getNumArgs() || isa<CXXOperatorCallExpr>(Call) ||
          !meansNoSize(*Call->getArg(Index), Context))
        continue;
      Finding Found(Call->getExprLoc(),
                    "this call gives no size, so the bind " + BindsToTheEnd,
                    Context);
      Found.note(Last.getBeginLoc(), "the size is passed on here");
      Check.report(std::move(Found));
    }
  }

  const Bind &Use;
  const FunctionBody &Body;
  Program &Code;
  ASTContext &Context;
  ProgramCheck &Check;
  /// The size, if there is one.
  const Expr &Last;
};

} // namespace

void BindTextureSizeCheck::analyze(Program &Code) {
  for (const Bind &Use : findBinds(Code))
    if (Use.Kind == Bind::Linear)
      SizeReview(Use, Code, *this).run(MaxTexels);
}

} // namespace clang::tidy::cuda
