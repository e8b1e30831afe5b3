// cuda-bind-texture-size: linear binds whose size is missing or wrong.

#include "checks/base/check/Check.h"
#include "checks/base/flow/Allocation.h"
#include "checks/base/flow/Sizes.h"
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
    DefaultedRange{
        "defaulted-size",
        "this call gives no size, and a texture object takes the default as a "
        "count of bytes, far past the end of the buffer"},
    OtherType{"other-type", "this size counts in {0}, but the items are {1}, "
                            "so the bind covers the wrong range"},
    TooWide{"too-wide",
            "this size is {0} texels, and a linear texture holds at most {1}"},
    TooWideForAny{"too-wide", "this size is at least {0} texels, and a linear "
                              "texture holds at most {1}"},
    SizeofPointer{"sizeof-pointer",
                  "this size is computed from the size of a pointer, not of "
                  "the data that it points to"},
    ElementCount{"element-count",
                 "this size counts elements, but a bind takes bytes"};

/// Wrappers pass a size down, and a caller leaves their `bytes = size_t(-1)` as
/// it is.
void findDefaultedSize(const Expr &Size, const FunctionBody &Body,
                       const Violation &Fault, Unit &Code) {
  llvm::DenseSet<const Decl *> Followed;
  for (SmallVector<Occurrence<Expr>> Pending{{&Size, &Body}};
       !Pending.empty();) {
    const auto [Passed, Wrapper] = Pending.pop_back_val();
    const Expr &Bare = Wrapper->resolved(*Passed);
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(namedDecl(Bare));
    // Any other use may be the test for that value.
    if (!Parameter || Wrapper->uses(*Parameter).size() != 1 ||
        Parameter->getDeclContext() != &Wrapper->function() ||
        !Followed.insert(Parameter).second)
      continue;
    const unsigned Index = Parameter->getFunctionScopeIndex();
    for (const auto &[Call, Caller] : Code.callsTo(Wrapper->function())) {
      if (Index >= Call->getNumArgs() || isa<CXXOperatorCallExpr>(Call))
        continue;
      if (!meansNoSize(*Call->getArg(Index), Code.Context)) {
        Pending.push_back({Call->getArg(Index), Caller});
        continue;
      }
      Draft Found(Code, Fault, Call->getExprLoc());
      Found.note(Size.getBeginLoc(), "the size is passed on here");
      Code.report(std::move(Found));
    }
  }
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
    } else if (!findWideConstant(MaxTexels) && !findSizeofPointer() &&
               !findOtherType()) {
      findElementCount();
      findDefaultedSize(Last, Body, DefaultedSize, Code);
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
      if (const ParmVarDecl *Vague =
              findDefaultOfNone(*Unused->Parameter, Code)) {
        Found.note(Vague->getLocation(),
                   "this default means no size too, so remove it first");
        Found.Repair.abandon();
      }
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
        leftOver(factorsOf(*Source->Bytes, *Source->Body), Parts, Context,
                 &Sizeof);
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

  void findElementCount() {
    if (Use.isInTemplate() || involvesSizeof(Last, Body) ||
        constantValue(Last, Context) == 0)
      return;
    Draft Found = start(ElementCount, Last.getBeginLoc());
    const auto MultiplyBy = [&](const Twine &Unit) {
      multiply(Last, Unit, Found.Repair);
    };

    const std::optional<Allocation> Source = findAllocation(Use, Code);
    const Expr *Unit = Source && Source->Bytes
                           ? leftOver(factorsOf(*Source->Bytes, *Source->Body),
                                      factorsOf(Last, Body), Context)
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
    if (ItemSize <= 1 || constantValue(Last, Context) ||
        isUsedAsBytes(Last, Body) ||
        !(findCountUse(Last, ItemSize, Body) ||
          (Pointee && isNamedAsCount(Last, Body, Code))))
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

  bool findOtherType() {
    const ItemTypes Items = itemTypesOf(Use.pointer());
    const UnaryExprOrTypeTraitExpr *Sizeof = findWrongSizeof(Last, Items, Body);
    // To count in texels is right for any buffer.
    if (!Sizeof || sizeInBytes(Sizeof->getTypeOfArgument(), Context) ==
                       sizeInBytes(Use.Texel, Context))
      return false;
    Draft Found = start(OtherType, Last.getBeginLoc(),
                        quoted(Sizeof->getTypeOfArgument(), Context),
                        quoted(Items.back(), Context));
    Found.suggest(Sizeof->getBeginLoc(), "take the size of an item");
    measureItem(*Sizeof, Last, Use.pointer(), Body, Code, Found.Repair);
    finish(Found);
    return true;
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
    for (const LinearRange &Range : findLinearRanges(Code))
      findDefaultedSize(*Range.Size, *Range.Body, DefaultedRange, Code);
  }

  const uint64_t MaxTexels;
};

} // namespace

std::unique_ptr<Check> createBindTextureSize(CheckOptions &Options) {
  return std::make_unique<BindTextureSizeCheck>(Options);
}

} // namespace clang::tidy::cuda
