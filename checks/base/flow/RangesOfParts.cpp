// The ranges of a struct's fields, such as a `dim3`'s axes, of a table's items,
// and of a vector's length.

#include "checks/base/flow/Ranges.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

using llvm::ConstantRange;

constexpr unsigned LongestTable = 256;

/// Whether an initialiser list has one item for each field, and no other.
static bool isPlain(const RecordDecl &Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  return !Record.isUnion() && (!Class || Class->getNumBases() == 0) &&
         llvm::none_of(Record.fields(),
                       std::mem_fn(&FieldDecl::isUnnamedBitField));
}

/// The initialiser of a const field that no constructor sets otherwise.
static const Expr *fixedValueOf(const FieldDecl &Field) {
  if (!Field.getType().isConstQualified() || !Field.getInClassInitializer())
    return nullptr;
  for (const CXXConstructorDecl *Declared :
       cast<CXXRecordDecl>(Field.getParent())->ctors()) {
    const auto *Defined =
        cast_or_null<CXXConstructorDecl>(Declared->getDefinition());
    if (Declared->isUserProvided() &&
        (!Defined ||
         llvm::any_of(Defined->inits(), [&](const CXXCtorInitializer *One) {
           return One->isWritten() && One->getMember() == &Field;
         })))
      return nullptr;
  }
  return Field.getInClassInitializer();
}

/// Such as `make_int3(x, y, z)`.
static bool listsFields(const CallExpr &Call, const SourceManager &SM) {
  const FunctionDecl *Maker = Call.getDirectCallee();
  const RecordDecl *Made = Call.getType()->getAsRecordDecl();
  return Maker && Made && nameOf(*Maker).starts_with("make_") &&
         !isProjectCode(Maker->getLocation(), SM) &&
         !Maker->isTemplateInstantiation() &&
         Call.getNumArgs() == Made->getNumFields();
}

std::optional<ConstantRange> Ranges::ofMember(const MemberExpr &Member,
                                              const FunctionBody &Body) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field)
    return std::nullopt;
  if (!Member.isArrow() && isPlain(*Field->getParent()))
    if (auto Values = ofField(*Member.getBase(), Field->getFieldIndex(), Body))
      return Values;
  const Expr *Fixed = fixedValueOf(*Field);
  return Fixed ? std::optional(of(*Fixed, Body)) : std::nullopt;
}

std::optional<ConstantRange> Ranges::ofField(const Expr &Object, unsigned Index,
                                             const FunctionBody &Body) {
  const Expr *Bare = Object.IgnoreParens();
  while (isTransparent(Bare) || isa<ExplicitCastExpr>(Bare)) {
    // Another class has other fields.
    if (const auto *Cast = dyn_cast<CastExpr>(Bare);
        Cast && llvm::is_contained({CK_DerivedToBase, CK_UncheckedDerivedToBase,
                                    CK_BaseToDerived, CK_LValueBitCast},
                                   Cast->getCastKind()))
      return std::nullopt;
    Bare = cast<Expr>(*Bare->child_begin());
  }
  // In a template's text a launch's size is not yet a `dim3`, and may have no
  // type.
  if (Bare->isInstantiationDependent() || Bare->getType().isNull())
    return ofUnknown(Code.Context.IntTy);
  if (Bare->getType()->isIntegerType())
    return Index == 0 ? of(*Bare, Body) : between(1, 1);
  if (const auto *List = dyn_cast<InitListExpr>(Bare))
    return List->isTransparent() ? ofField(*List->getInit(0), Index, Body)
           : Index < List->getNumInits()
               ? std::optional(of(*List->getInit(Index), Body))
               : std::nullopt;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Bare))
    return ofConstructed(*Made, Index, Body);
  if (const auto *Call = dyn_cast<CallExpr>(Bare);
      Call && listsFields(*Call, Code.SM) && Index < Call->getNumArgs())
    return of(*Call->getArg(Index), Body);
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(*Bare));
  if (!Variable || Depth > DeepestQuestion ||
      (!Variable->hasLocalStorage() && !Variable->getType().isConstQualified()))
    return std::nullopt;
  // A question that leads back to itself finds nothing.
  const auto [Entry, IsNew] = KnownFields.try_emplace({Variable, Index});
  if (IsNew) {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (const auto Values = ofFieldOfVariable(*Variable, Index, Body);
        Values && !Values->isEmptySet())
      Entry->second = Values;
  }
  return Entry->second;
}

std::optional<ConstantRange> Ranges::ofConstructed(const CXXConstructExpr &Made,
                                                   unsigned Index,
                                                   const FunctionBody &Body) {
  const CXXConstructorDecl &Constructor = *Made.getConstructor();
  const bool IsShape = nameOf(*Constructor.getParent()) == "dim3";
  if (IsShape && Made.getNumArgs() == 3)
    return heldBy(of(*Made.getArg(Index), Body), Code.Context.UnsignedIntTy);
  if (!IsShape && !Constructor.isTrivial())
    return std::nullopt;
  return Made.getNumArgs() == 1 ? ofField(*Made.getArg(0), Index, Body)
         : Made.requiresZeroInitialization() ? between(0, 0)
                                             : ConstantRange::getEmpty(Bits);
}

std::optional<ConstantRange>
Ranges::ofFieldOfVariable(const VarDecl &Variable, unsigned Index,
                          const FunctionBody &Body) {
  ConstantRange Values = ConstantRange::getEmpty(Bits);
  const auto Add = [&](const Expr *Source, const FunctionBody &Around) {
    const std::optional<ConstantRange> Own =
        Source ? ofField(*Source, Index, Around) : std::nullopt;
    if (Own)
      Values = hull(Values, *Own);
    return Own.has_value();
  };
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable)) {
    const std::vector<Occurrence<Expr>> Passed = argumentsFor(*Parameter);
    if (Passed.empty() ||
        !llvm::all_of(Passed, [&](const Occurrence<Expr> &One) {
          return Add(One.At, *One.Body);
        }))
      return std::nullopt;
  } else if (!Add(Variable.getInit(), Body)) {
    return std::nullopt;
  }
  if (Variable.getType().isConstQualified())
    return Values;
  SmallVector<const Expr *> Mentions;
  for (const auto &[Use, User] : Code.usesOf(Variable)) {
    const auto *Member = dyn_cast_or_null<MemberExpr>(User->user(*Use));
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    if (Field && Field->getFieldIndex() == Index)
      Mentions.push_back(Member);
    if (Field ? Field->getFieldIndex() != Index || !User->mayChange(*Member)
              : !User->mayChange(*Use) || User->isCapture(*Use))
      continue;
    const auto *Whole = dyn_cast_or_null<CXXOperatorCallExpr>(User->user(*Use));
    const auto *Part =
        Field ? dyn_cast_or_null<BinaryOperator>(User->user(*Member)) : nullptr;
    if (Part && Part->getOpcode() == BO_Assign)
      Values = isLimiting(*Part) ? of(*Part->getRHS(), *User)
                                 : hull(Values, of(*Part->getRHS(), *User));
    else if (!Whole || Whole->getOperator() != OO_Equal ||
             !Whole->getDirectCallee() ||
             !Whole->getDirectCallee()->isTrivial() ||
             !Add(Whole->getArg(1), *User))
      return std::nullopt;
  }
  return withinTests(Values, Mentions, true, Body);
}

std::optional<ConstantRange> Ranges::ofItem(const ArraySubscriptExpr &Item,
                                            const FunctionBody &Body) {
  const auto *Table = dyn_cast_or_null<VarDecl>(namedDecl(*Item.getBase()));
  const auto *List =
      Table && Table->getType()->isConstantArrayType() &&
              Table->getAnyInitializer()
          ? dyn_cast<InitListExpr>(Table->getAnyInitializer()->IgnoreImplicit())
          : nullptr;
  if (!List || List->hasArrayFiller() || List->getNumInits() > LongestTable ||
      (!Table->getType().isConstant(Code.Context) &&
       (!Table->hasLocalStorage() ||
        llvm::any_of(Body.uses(*Table), [&](const Expr *Use) {
          const auto *One =
              dyn_cast_or_null<ArraySubscriptExpr>(Body.user(*Use));
          return One ? Body.mayChange(*One)
                     : !isa_and_nonnull<UnaryExprOrTypeTraitExpr>(
                           Body.user(*Use));
        }))))
    return std::nullopt;
  ConstantRange Values = ConstantRange::getEmpty(Bits);
  for (const Expr *Initial : List->inits())
    Values = hull(Values, of(*Initial, Body));
  return Values;
}

std::optional<ConstantRange> Ranges::ofLength(const CXXMemberCallExpr &Call,
                                              const FunctionBody &Body) {
  const auto *Items = calleeName(Call) == "size" && Call.getRecordDecl() &&
                              nameOf(*Call.getRecordDecl()).ends_with("vector")
                          ? dyn_cast_or_null<VarDecl>(
                                namedDecl(*Call.getImplicitObjectArgument()))
                          : nullptr;
  const auto *Made =
      Items && Items->isLocalVarDecl() && Items->getInit()
          ? dyn_cast<CXXConstructExpr>(Items->getInit()->IgnoreImplicit())
          : nullptr;
  const auto KeepsLength = [&](const Expr *Use) {
    const auto *Method = dyn_cast_or_null<MemberExpr>(Body.user(*Use));
    return Method ? llvm::is_contained({"size", "data", "begin", "end"},
                                       nameOf(*Method->getMemberDecl()))
                  : operatorOf(Body.user(*Use)) == OO_Subscript ||
                        !Body.mayChange(*Use) || Body.isCapture(*Use);
  };
  if (!Made || Made->getNumArgs() == 0 ||
      !Made->getArg(0)->getType()->isIntegerType() ||
      !llvm::all_of(Body.uses(*Items), KeepsLength))
    return std::nullopt;
  return of(*Made->getArg(0), Body);
}

} // namespace clang::tidy::cuda
