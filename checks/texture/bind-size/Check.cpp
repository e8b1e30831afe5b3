// cuda-bind-texture-size: linear binds whose size is missing or wrong.

#include "checks/base/check/Check.h"
#include "checks/base/flow/Allocation.h"
#include "checks/texture/bind-size/UnusedSize.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

namespace {

constexpr int64_t WidestTexel = 16;
constexpr Violation NoSize{
    "no-size", "bind with no size reaches to the end of the allocation, which "
               "fails for a pointer into a large pool"},
    SizeMeansNone{"size-means-none",
                  "this size means no size: the bind reaches to the end of the "
                  "allocation, which fails for a pointer into a large pool"},
    DefaultedSize{
        "defaulted-size",
        "this call gives no size, so the bind reaches to the end of the "
        "allocation, which fails for a pointer into a large pool"},
    TooWide{"too-wide",
            "this size is {0} texels, and a linear texture holds at most {1}"},
    TooWideForAny{"too-wide", "this size is at least {0} texels, and a linear "
                              "texture holds at most {1}"},
    SizeofPointer{"sizeof-pointer",
                  "this size is computed from the size of a pointer, not of "
                  "the data that it points to"},
    ElementCount{"element-count",
                 "this size counts elements, but a bind takes bytes"};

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
    if (const Expr *Value = Body.onlyValueOf(*Name))
      return involvesSizeof(*Value, Body);
    // A global, or a variable that is computed in steps.
    const auto IsSizeof = [](const Stmt &Part) { return asSizeof(Part); };
    return anyStatement(Variable->getAnyInitializer(), IsSizeof) ||
           llvm::any_of(Body.uses(*Variable), [&](const Expr *Use) {
             return Body.mayChange(*Use) &&
                    anyStatement(Body.user(*Use), IsSizeof);
           });
  });
}

/// The operands of a product. A variable that holds a byte count is opened too.
Factors factorsOf(const Expr &E, const FunctionBody &Body) {
  const Expr *Bare = E.IgnoreParenCasts();
  if (const Expr *Value = Body.onlyValueOf(*Bare);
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
  SizeReview(const Bind &Use, Unit &Code)
      : Use(Use), Body(*Use.Body), Code(Code), Context(Code.Context),
        Last(Use.lastArgument()) {}

  void run(uint64_t MaxTexels) {
    if (&Last != &Use.pointer() && Last.isTypeDependent())
      return;
    const bool HasSize =
        &Last != &Use.pointer() && Last.getType()->isIntegerType();
    if (!HasSize) {
      Draft Found = start(NoSize, Use.Call->getBeginLoc());
      supplySize(Found, /*Replaces=*/false);
      finish(Found);
    } else if (meansNoSize(Body.resolved(Last), Context) ||
               meansNoSize(Last, Context)) {
      Draft Found = start(SizeMeansNone, Last.getBeginLoc());
      supplySize(Found, /*Replaces=*/true);
      finish(Found);
    } else if (!findWideConstant(MaxTexels) && !findSizeofPointer()) {
      findElementCount();
      findDefaultedSize();
    }
  }

private:
  template <class... Values>
  Draft start(const Violation &Fault, const Values &...Details) const {
    Draft Found(Code, Fault, Details...);
    Found.IsInTemplate = Use.isInTemplate();
    return Found;
  }

  void finish(Draft &Found) {
    if (!Use.IsEditable)
      Found.Repair.abandon();
    Code.report(std::move(Found));
  }

  void supplySize(Draft &Found, bool Replaces) {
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
        constantValue(Body.resolved(Last), Context);
    const int64_t Known = sizeInBytes(Use.Texel, Context);
    const uint64_t Texels = static_cast<uint64_t>(Bytes.value_or(0)) /
                            (Known ? Known : WidestTexel);
    if (Texels <= MaxTexels || (!Known && Use.isInTemplate()))
      return false;
    Draft Found = start(Known ? TooWide : TooWideForAny, Last.getBeginLoc(),
                        Texels, MaxTexels);
    // The allocation helps only if it is visibly smaller.
    const std::optional<Allocation> Source = findAllocation(Use, Code);
    if (Source && Source->Bytes &&
        constantValue(Source->Body->resolved(*Source->Bytes), Context)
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
    Draft Found = start(SizeofPointer, Last.getBeginLoc());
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

    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Body.resolved(Last))) {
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
                         [&](const Expr *E) { return Body.mayChange(*E); }) &&
           llvm::none_of(Code.callsTo(Body.function()), [&](const auto &Call) {
             if (Index >= Call.At->getNumArgs())
               return false;
             const Expr &Argument = *Call.At->getArg(Index);
             return involvesSizeof(Argument, *Call.Body) ||
                    Code.Places.writtenText(Argument.getSourceRange())
                        .contains_insensitive("byte");
           });
  }

  void findElementCount() {
    if (Use.isInTemplate() || involvesSizeof(Last, Body) ||
        constantValue(Last, Context) == 0)
      return;
    Draft Found = start(ElementCount, Last.getBeginLoc());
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
      const StringRef Text = Code.Places.writtenText(Unit->getSourceRange());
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
                      Code.Places.writtenText(Pointer.getSourceRange()) + ")")
                         .str()
                   : "sizeof(" +
                         spellType(Pointee ? itemType() : Use.Texel, Context) +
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
      Draft Found(Code, DefaultedSize, Call->getExprLoc());
      Found.note(Last.getBeginLoc(), "the size is passed on here");
      Code.report(std::move(Found));
    }
  }

  const Bind &Use;
  const FunctionBody &Body;
  Unit &Code;
  ASTContext &Context;
  /// The size, if there is one.
  const Expr &Last;
};

class BindTextureSizeCheck : public DeclarationCheck {
public:
  explicit BindTextureSizeCheck(CheckOptions &Options)
      : DeclarationCheck(Options),
        MaxTexels(Options.number("MaxTexels", uint64_t{1} << 27)) {}

private:
  void check(Unit &Code) override {
    for (const Bind &Use : findBinds(Code))
      if (Use.Kind == Bind::Linear)
        SizeReview(Use, Code).run(MaxTexels);
  }

  const uint64_t MaxTexels;
};

} // namespace

std::unique_ptr<Check> createBindTextureSize(CheckOptions &Options) {
  return std::make_unique<BindTextureSizeCheck>(Options);
}

} // namespace clang::tidy::cuda
