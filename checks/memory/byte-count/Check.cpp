// cuda-byte-count: sizes and values for CUDA's copies, fills and allocations
// that are not the bytes they should be.

#include "checks/base/check/Check.h"
#include "checks/base/flow/Sizes.h"
#include "checks/memory/byte-count/Signature.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation ElementCount{
    "element-count", "this size counts items of {0}, but bytes are needed, so "
                     "only a part of them is covered"},
    OtherType{"other-type",
              "this size counts in {0}, but the items are {1}, so "
              "it covers too {2} of them"},
    SizeofPointer{"sizeof-pointer",
                  "this size is computed from the size of a pointer, and not "
                  "of the {1} items that it points to"},
    NoByte{"no-byte", "'{0}' sets each byte to this value's low byte, so the "
                      "items get another value"},
    SwappedFill{"swapped", "'{0}' takes the value and then the size, so this "
                           "call leaves the buffer as it was"},
    SwappedCopy{"swapped", "this copy's direction says that the {0} is on the "
                           "host, and yet it is the one in device memory"};

constexpr size_t MostUses = 100;
/// A size up to this may be that of an array's first item.
constexpr int64_t WidestItem = 16;

/// One size, with the buffers that it is the size of.
class SizeReview {
public:
  SizeReview(const Expr &Size, const FunctionBody &Body, Unit &Code)
      : Size(Size), Body(Body), Code(Code), Context(Code.Context) {}

  void add(const Expr *Pointer) {
    const ItemTypes Own = Pointer ? itemTypesOf(*Pointer) : ItemTypes();
    if (!Own.empty() && !Typed)
      Typed = Pointer;
    llvm::append_range(Items, Own);
    if (Pointer)
      Buffers.push_back(Pointer);
  }

  void run(bool Allocates) {
    if (Items.empty() || Size.isInstantiationDependent() ||
        llvm::any_of(Items, [&](QualType Item) {
          return sizeInBytes(Item, Context) <= 1;
        }))
      return;
    if (involvesSizeof(Size, Body))
      findOtherType(Allocates);
    else
      findElementCount();
  }

private:
  QualType item() const { return itemTypesOf(*Typed).back(); }

  void findOtherType(bool Allocates) {
    const UnaryExprOrTypeTraitExpr *Sizeof = findWrongSizeof(Size, Items, Body);
    if (!Sizeof)
      return;
    const QualType Unit = Sizeof->getTypeOfArgument();
    const bool IsShort =
        sizeInBytes(Unit, Context) < sizeInBytes(item(), Context);
    // Room to spare does no harm, nor does a copy of all that room.
    if ((!IsShort && (Allocates || isAllocatedAlike(*Sizeof))) ||
        isViewedAs(Unit) || isChosenByBranch(*Sizeof))
      return;
    Draft Found(Code, Unit->isPointerType() ? SizeofPointer : OtherType,
                Size.getBeginLoc(), quoted(Unit, Context),
                quoted(item(), Context), IsShort ? "few" : "many");
    Found.suggest(Sizeof->getBeginLoc(), "take the size of an item");
    // With two kinds of items, either size overruns or falls short.
    if ((!Body.function().isTemplateInstantiation() ||
         namedDecl(*Typed->IgnoreParenCasts())) &&
        llvm::all_of(Items, [&](QualType Item) {
          return sizeInBytes(Item, Context) == sizeInBytes(item(), Context);
        }))
      measureItem(*Sizeof, Size, *Typed, Body, Code, Found.Repair);
    Code.report(std::move(Found));
  }

  /// Whether another branch of the `if` or `switch` around it counts the same
  /// buffer in another type.
  bool isChosenByBranch(const Expr &Sizeof) const {
    const ValueDecl *Buffer = namedDecl(*Typed->IgnoreParenCasts());
    const Stmt *Inner = &Size;
    while (Body.parent(*Inner) && !isa<IfStmt, SwitchStmt>(Body.parent(*Inner)))
      Inner = Body.parent(*Inner);
    const auto *If = dyn_cast_or_null<IfStmt>(Body.parent(*Inner));
    if (!Buffer || !Body.parent(*Inner) || (If && Inner == If->getCond()))
      return false;
    const Stmt *Others = !If                      ? Inner
                         : Inner == If->getThen() ? If->getElse()
                                                  : If->getThen();
    const auto NamesBuffer = [&](const Stmt &S) {
      return isa<Expr>(S) && namedDecl(cast<Expr>(S)) == Buffer;
    };
    const auto IsOtherSizeof = [&](const Stmt &S) {
      return asSizeof(S) && !isSameExpression(cast<Expr>(S), Sizeof, Context);
    };
    return anyStatement(Others, [&](const Stmt &S) {
      return isa<CallExpr>(S) && anyStatement(&S, NamesBuffer) &&
             anyStatement(&S, IsOtherSizeof);
    });
  }

  /// Whether the function also casts a buffer to such items, as a workspace, or
  /// copies them into its words.
  bool isViewedAs(QualType Unit) const {
    return llvm::any_of(Buffers, [&](const Expr *Pointer) {
      const ValueDecl *Buffer = namedDecl(*Pointer->IgnoreParenCasts());
      return Buffer &&
             llvm::any_of(
                 Body.uses(*Buffer).take_front(MostUses), [&](const Expr *Use) {
                   const auto PointsToUnit = [&](const Expr *Other) {
                     return Other->getType()->isPointerType() &&
                            !Unit->isPointerType() &&
                            Context.hasSameUnqualifiedType(
                                Other->getType()->getPointeeType(), Unit);
                   };
                   if (const auto *Call =
                           dyn_cast_or_null<CallExpr>(Body.user(*Use)))
                     return item()->isUnsignedIntegerType() &&
                            !Unit->isIntegerType() &&
                            llvm::any_of(Call->arguments(),
                                         [&](const Expr *Other) {
                                           return PointsToUnit(
                                               Other->IgnoreParenCasts());
                                         });
                   const auto *Cast =
                       dyn_cast_or_null<ExplicitCastExpr>(Body.user(*Use));
                   return Cast && PointsToUnit(Cast);
                 });
    });
  }

  /// The size that the function allocates the buffer with.
  const Expr *allocatedSize() const {
    if (const auto *Made = dyn_cast<CallExpr>(
            Body.resolved(*Typed->IgnoreParenCasts()).IgnoreParenCasts());
        Made && calleeName(*Made) == "malloc" && Made->getNumArgs() == 1)
      return Made->getArg(0);
    const ValueDecl *Buffer = namedDecl(*Typed->IgnoreParenCasts());
    for (const Expr *Use : Buffer ? Body.uses(*Buffer).take_front(MostUses)
                                  : ArrayRef<const Expr *>()) {
      const CallExpr *Call = Body.callGiven(*Use);
      if (const std::optional<Signature> Known =
              Call && Call->getDirectCallee()
                  ? signatureOf(*Call->getDirectCallee())
                  : std::nullopt;
          Known && Known->Allocates && Known->fits(*Call) &&
          Call->getArg(Known->Size) != &Size)
        return Call->getArg(Known->Size);
    }
    return nullptr;
  }

  bool isAllocatedAlike(const Expr &Sizeof) const {
    const Expr *Allocated = allocatedSize();
    return Allocated &&
           llvm::any_of(factorsOf(*Allocated, Body), [&](const Expr *Part) {
             return isSameExpression(*Part, Sizeof, Context);
           });
  }

  void findElementCount() {
    if (constantValue(Size, Context) == 0)
      return;
    const Expr *Evidence =
        findCountUse(Size, sizeInBytes(item(), Context), Body);
    // A field counts the same things in each method.
    if (const auto *Field = dyn_cast_or_null<FieldDecl>(namedDecl(Size));
        Field && isa<CXXRecordDecl>(Field->getParent()))
      for (const CXXMethodDecl *Method :
           cast<CXXRecordDecl>(Field->getParent())->methods())
        if (const FunctionDecl *Defined = Method->getDefinition();
            !Evidence && Defined && Defined->getBody())
          Evidence = findCountUse(Size, sizeInBytes(item(), Context),
                                  Code.bodyOf(*Defined));
    for (const Expr *Buffer : Buffers)
      if (const ConstantArrayType *Array = Context.getAsConstantArrayType(
              Buffer->IgnoreParenCasts()->getType());
          Array && Array->getSExtSize() == constantValue(Size, Context) &&
          Array->getSExtSize() > WidestItem)
        Evidence = Buffer;
    // `count` is CUDA's own word for bytes, and they come as a `size_t`.
    const ValueDecl *Named = namedDecl(Size);
    if (!Evidence &&
        (!Named ||
         (Context.getIntWidth(Named->getType().getNonReferenceType()) == 64 &&
          !nameOf(*Named).contains_insensitive("elem")) ||
         nameOf(*Named) == "count" || !isNamedAsCount(Size, Body, Code)))
      return;
    Draft Found(Code, ElementCount, Size.getBeginLoc(),
                quoted(item(), Context));
    if (Evidence && !Body.contains(Size, *Evidence))
      Found.note(Evidence->getBeginLoc(), "it counts items here");
    Found.suggest(Size.getBeginLoc(), "multiply it by the size of an item");
    if (const std::string Unit = sizeofItem(*Typed, Code); !Unit.empty())
      multiply(Size, Unit, Found.Repair);
    Code.report(std::move(Found));
  }

  const Expr &Size;
  const FunctionBody &Body;
  Unit &Code;
  const ASTContext &Context;
  ItemTypes Items;
  SmallVector<const Expr *, 2> Buffers;
  /// The first buffer whose items have a type.
  const Expr *Typed = nullptr;
};

bool isByte(const Expr &Given, const Expr &Buffer, const FunctionBody &Body,
            const ASTContext &Context) {
  const Expr &Bare = *Given.IgnoreParenImpCasts();
  const Expr &Held = Body.onlyValueOf(Bare) ? *Body.onlyValueOf(Bare) : Bare;
  if (Bare.isInstantiationDependent() || Held.isInstantiationDependent())
    return true;
  if (llvm::APFloat Real(0.0); Bare.getType()->isFloatingType())
    return !Held.EvaluateAsFloat(Real, Context) || Real.isZero();
  const int64_t Number = constantValue(Held, Context).value_or(0);
  const ItemTypes Items = itemTypesOf(Buffer);
  const bool IsShort =
      !Items.empty() && sizeInBytes(Items.back(), Context) == 2;
  return (Number >= INT8_MIN && Number <= UINT8_MAX) ||
         llvm::APInt(32, uint32_t(Number)).trunc(IsShort ? 16 : 32).isSplat(8);
}

/// Returns whether the arguments are swapped.
bool reviewFill(const CallExpr &Call, const Signature &Known,
                const FunctionBody &Body, Unit &Code) {
  const Expr &Filler = *Call.getArg(Known.Value),
             &Size = *Call.getArg(Known.Size);
  if (constantValue(Size, Code.Context) == 0 &&
      isa<IntegerLiteral, FloatingLiteral>(Size.IgnoreParenCasts()) &&
      constantValue(Filler, Code.Context) != 0) {
    Draft Found(Code, SwappedFill, Filler.getBeginLoc(), calleeName(Call));
    Found.suggest(Size.getBeginLoc(), "swap them");
    Found.Repair.replace(Filler.getSourceRange(),
                         Code.Places.writtenText(Size.getSourceRange()));
    Found.Repair.replace(Size.getSourceRange(),
                         Code.Places.writtenText(Filler.getSourceRange()));
    Code.report(std::move(Found));
    return true;
  }
  if (involvesSizeof(Filler, Body) && !involvesSizeof(Size, Body)) {
    Code.report(
        Draft(Code, SwappedFill, Filler.getBeginLoc(), calleeName(Call)));
    return true;
  }
  if (!isByte(Filler, *Call.getArg(Known.Target), Body, Code.Context))
    Code.report(Draft(Code, NoByte, Filler.getBeginLoc(), calleeName(Call)));
  return false;
}

/// The `cudaMalloc` that is the only thing to set a local pointer.
const CallExpr *deviceAllocationOf(const Expr &Pointer,
                                   const FunctionBody &Body) {
  const auto *Variable =
      dyn_cast_or_null<VarDecl>(namedDecl(*Pointer.IgnoreParenCasts()));
  if (!Variable || !Variable->isLocalVarDecl() ||
      Variable->getType()->isReferenceType())
    return nullptr;
  const CallExpr *Found = nullptr;
  for (const Expr *Use : Body.uses(*Variable)) {
    if (!Body.mayChange(*Use))
      continue;
    Found = Body.callGiven(*Use);
    if (!Found || calleeName(*Found) != "cudaMalloc" ||
        !Body.dominates(*Found, Pointer))
      return nullptr;
  }
  return Found;
}

void reviewDirection(const CallExpr &Call, const FunctionBody &Body,
                     Unit &Code) {
  const auto *Name =
      Call.getNumArgs() > 3
          ? dyn_cast<DeclRefExpr>(Call.getArg(3)->IgnoreParenImpCasts())
          : nullptr;
  const StringRef Direction = Name ? nameOf(*Name->getDecl()) : "";
  const bool IsUpload = Direction == "cudaMemcpyHostToDevice";
  if (!IsUpload && Direction != "cudaMemcpyDeviceToHost")
    return;
  const CallExpr *Allocation = deviceAllocationOf(*Call.getArg(IsUpload), Body);
  // With both on the device, the copy goes the way that was meant.
  const Expr &Other = Body.resolved(*Call.getArg(!IsUpload));
  const auto *Made = dyn_cast<CallExpr>(&Other);
  if (!Allocation || Other.isInstantiationDependent() ||
      !(Other.getType()->isArrayType() || addressedBy(Other) ||
        isa<CXXNewExpr>(Other) ||
        (Made &&
         llvm::is_contained({"malloc", "calloc", "data"}, calleeName(*Made))) ||
        (isa_and_nonnull<ParmVarDecl>(namedDecl(Other)) &&
         llvm::any_of(wordsOf(nameOf(*namedDecl(Other))), [](StringRef Word) {
           return Word == "h" || Word == "host";
         }))))
    return;
  Draft Found(Code, SwappedCopy, Name->getLocation(),
              IsUpload ? "source" : "target");
  Found.note(Allocation->getBeginLoc(), "it is allocated here");
  Code.report(std::move(Found));
}

bool takesBytes(const FunctionDecl &Callee) {
  return signatureOf(Callee).has_value();
}

/// A template may choose among sizes with a plain `if`.
bool isRuledOut(const Stmt &S, const FunctionBody &Body) {
  for (const Stmt *Inner = &S, *Outer = Body.parent(S); Outer;
       Inner = std::exchange(Outer, Body.parent(*Outer))) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const Expr *Test = If ? If->getCond()
                       : isa<SwitchStmt>(Outer)
                           ? cast<SwitchStmt>(Outer)->getCond()
                           : nullptr;
    const std::optional<int64_t> Known =
        Test ? constantValue(*Test, Body.function().getASTContext())
             : std::nullopt;
    if (Known && (!If || Inner == (*Known ? If->getElse() : If->getThen())))
      return true;
  }
  return false;
}

void reviewCall(const CallExpr &Call, const FunctionBody &Body, Unit &Code) {
  const std::optional<Signature> Known =
      signatureOf(*possibleCallees(Call, Code.Context).front());
  if (!Known || !Known->fits(Call) || isRuledOut(Call, Body))
    return;
  const Expr &Size = *Call.getArg(Known->Size);
  if (Known->Value != Signature::None && reviewFill(Call, *Known, Body, Code))
    return;
  if (calleeName(Call) == "cudaMemcpy" || calleeName(Call) == "cudaMemcpyAsync")
    reviewDirection(Call, Body, Code);

  SizeReview Review(Size, Body, Code);
  // A symbol may be a pointer that is itself what is copied.
  const unsigned Symbol = calleeName(Call).contains("ToSymbol") ? 0
                          : calleeName(Call).contains("FromSymbol")
                              ? 1
                              : Signature::None;
  for (const unsigned Index : {Known->Target, Known->Source}) {
    if (Index == Signature::None)
      continue;
    const Expr *Pointer = Call.getArg(Index);
    if (Pointer->isTypeDependent())
      return;
    if (Index != Symbol ||
        Pointer->IgnoreParenImpCasts()->getType()->isArrayType())
      Review.add(Known->Allocates ? addressedBy(*Pointer) : Pointer);
  }
  Review.run(Known->Allocates);
}

class ByteCountCheck : public UnitCheck {
  using UnitCheck::UnitCheck;

  void check(Unit &Code) override {
    for (const auto &[Call, Body] : Code.callsOfKind(takesBytes))
      reviewCall(*Call, *Body, Code);
    for (const LinearRange &Range : findLinearRanges(Code)) {
      SizeReview Review(*Range.Size, *Range.Body, Code);
      Review.add(Range.Pointer);
      Review.run(/*Allocates=*/false);
    }
  }
};

} // namespace

std::unique_ptr<Check> createByteCount(CheckOptions &Options) {
  return std::make_unique<ByteCountCheck>(Options);
}

} // namespace clang::tidy::cuda
