#include "checks/base/flow/Sizes.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

/// Each use of a size may ask about all the others, so only these are read.
constexpr size_t MostUses = 100;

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
           llvm::any_of(Body.uses(*Variable).take_front(MostUses),
                        [&](const Expr *Use) {
                          return Body.mayChange(*Use) &&
                                 anyStatement(Body.user(*Use), IsSizeof);
                        });
  });
}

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

const Expr *leftOver(Factors Bytes, const Factors &Count,
                     const ASTContext &Context, const Expr *Ignored) {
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

bool isUsedAsBytes(const Expr &Size, const FunctionBody &Body) {
  return llvm::any_of(Body.statements(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee &&
           (nameOf(*Callee).starts_with("cudaMalloc") ||
            nameOf(*Callee).starts_with("cudaMem")) &&
           llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
             return Argument != &Size &&
                    isSameExpression(*Argument, Size, Callee->getASTContext());
           });
  });
}

const Expr *findCountUse(const Expr &Size, int64_t ItemSize,
                         const FunctionBody &Body) {
  const ASTContext &Context = Body.function().getASTContext();
  const Factors Count = factorsOf(Size, Body);
  const auto *Named =
      llvm::find_if(Count, [](const Expr *Part) { return namedDecl(*Part); });
  // Such a product names what the size names.
  for (const Expr *Use :
       Named == Count.end()
           ? ArrayRef<const Expr *>()
           : Body.uses(*namedDecl(**Named)).take_front(MostUses)) {
    if (const auto *Made = dyn_cast_or_null<CXXNewExpr>(Body.user(*Use));
        Made && Count.size() == 1 &&
        sizeInBytes(Made->getAllocatedType(), Context) == ItemSize)
      return Made;
    const Expr *Product = nullptr;
    for (const Stmt *User = Body.user(*Use);
         operatorOf(User) == OO_Star || isa_and_nonnull<CastExpr>(User);
         User = Body.user(*Product))
      Product = cast<Expr>(User);
    const Expr *Unit =
        Product ? leftOver(factorsOf(*Product, Body), Count, Context) : nullptr;
    if (Unit && constantValue(*Unit, Context) == ItemSize)
      return Product;
  }

  const auto *Call = dyn_cast<CXXMemberCallExpr>(&Body.resolved(Size));
  if (Call && calleeName(*Call) == "numel")
    return Call;
  const auto *Container = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Call ? Call->getRecordDecl() : nullptr);
  return Container && Call->getMethodDecl() &&
                 nameOf(*Call->getMethodDecl()) == "size" &&
                 (nameOf(*Container).contains("vector") ||
                  nameOf(*Container) == "array") &&
                 Container->getTemplateArgs()[0].getKind() ==
                     TemplateArgument::Type &&
                 sizeInBytes(Container->getTemplateArgs()[0].getAsType(),
                             Context) == ItemSize
             ? Call
             : nullptr;
}

bool isNamedAsCount(const Expr &Size, const FunctionBody &Body, Program &Code) {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(namedDecl(Size));
  if (!Parameter)
    return false;
  const auto IsCountWord = [](StringRef Word) {
    return llvm::is_contained({"n", "num", "count", "element", "elements",
                               "elems", "items", "texels"},
                              Word);
  };
  const unsigned Index = Parameter->getFunctionScopeIndex();
  return llvm::any_of(wordsOf(nameOf(*Parameter)), IsCountWord) &&
         !nameOf(*Parameter).contains_insensitive("byte") &&
         !nameOf(*Parameter).contains_insensitive("size") &&
         llvm::none_of(Body.uses(*Parameter),
                       [&](const Expr *E) {
                         return Body.mayChange(*E) ||
                                operatorOf(Body.user(*E)) == OO_Slash;
                       }) &&
         llvm::none_of(Code.callsTo(Body.function()), [&](const auto &Call) {
           if (Index >= Call.At->getNumArgs())
             return false;
           const Expr &Argument = *Call.At->getArg(Index);
           return involvesSizeof(Argument, *Call.Body) ||
                  llvm::any_of(factorsOf(Argument, *Call.Body),
                               [&](const Expr *Part) {
                                 return Part != Argument.IgnoreParenCasts() &&
                                        llvm::is_contained(
                                            {2, 4, 8},
                                            constantValue(*Part, Code.Context));
                               }) ||
                  Code.Places.writtenText(Argument.getSourceRange())
                      .contains_insensitive("byte");
         });
}

ItemTypes itemTypesOf(const Expr &Pointer) {
  ItemTypes Items;
  for (const Expr *E = Pointer.IgnoreParens(); E;) {
    const QualType Type = E->getType();
    if (const QualType Item =
            Type->isPointerType() ? Type->getPointeeType()
            : Type->isArrayType()
                ? Type->getAsArrayTypeUnsafe()->getElementType()
                : QualType();
        !Item.isNull() && !Item->isVoidType())
      Items.push_back(Item.getUnqualifiedType());
    const auto *Cast = dyn_cast<CastExpr>(E);
    E = Cast ? Cast->getSubExpr()->IgnoreParens() : nullptr;
  }
  return Items;
}

/// Whether a size that counts in `Unit`, `Scale` at a time, may be meant for
/// items of this type.
static bool suits(QualType Unit, int64_t Scale, QualType Item,
                  const ASTContext &Context) {
  Unit = Context.getBaseElementType(Unit.getNonReferenceType());
  Item = Context.getBaseElementType(Item);
  const int64_t UnitSize = sizeInBytes(Unit, Context),
                ItemSize = sizeInBytes(Item, Context);
  // To count in `char` is to count bytes.
  if (UnitSize <= 1 || ItemSize <= 1 || UnitSize == ItemSize)
    return true;
  if (Unit->isPointerType())
    return Item->isRecordType() &&
           !Context.hasSameUnqualifiedType(Unit->getPointeeType(), Item);
  // A container's own size says nothing of its items.
  if (const RecordDecl *Class = Unit->getAsRecordDecl();
      Class && Class->isInStdNamespace() && nameOf(*Class) == "vector")
    return false;
  // A vector or a struct may be counted by its parts, and they by the whole.
  const auto IsNumber = [&](QualType Type) {
    const RecordDecl *Class = Type->getAsRecordDecl();
    return Type->isScalarType() ||
           (Class &&
            llvm::is_contained({"__half", "__nv_bfloat16"}, nameOf(*Class)));
  };
  if (!IsNumber(Unit) || !IsNumber(Item)) {
    const RecordDecl *Part = Item->getAsRecordDecl(),
                     *Whole = Unit->getAsRecordDecl();
    // Two of CUDA's vectors of different sizes are not parts of each other.
    const auto IsVector = [](const RecordDecl *Class) {
      return Class &&
             Class->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
             !Class->field_empty() && nameOf(**Class->field_begin()) == "x" &&
             !nameOf(*Class).empty() && llvm::isDigit(nameOf(*Class).back());
    };
    if (!IsVector(Part) || !IsVector(Whole))
      return true;
  }
  return Scale != 1 && (UnitSize * Scale) % ItemSize == 0;
}

const UnaryExprOrTypeTraitExpr *findWrongSizeof(const Expr &Size,
                                                ArrayRef<QualType> Items,
                                                const FunctionBody &Body) {
  const ASTContext &Context = Body.function().getASTContext();
  const UnaryExprOrTypeTraitExpr *Sizeof = nullptr;
  int64_t Scale = 1;
  for (const Expr *Part : factorsOf(Size, Body)) {
    if (!Sizeof && asSizeof(*Part))
      Sizeof = asSizeof(*Part);
    else if (Part->isInstantiationDependent() || involvesSizeof(*Part, Body))
      return nullptr;
    // A larger constant is the number of items, and not of their parts.
    else if (const int64_t Number = constantValue(*Part, Context).value_or(0);
             Number > 1 && Number <= 16)
      Scale = std::min<int64_t>(Scale * Number, 4096);
  }
  return Sizeof && !Items.empty() &&
                 llvm::none_of(Items,
                               [&](QualType Item) {
                                 return suits(Sizeof->getTypeOfArgument(),
                                              Scale, Item, Context);
                               })
             ? Sizeof
             : nullptr;
}

void multiply(const Expr &Count, const Twine &Unit, FixBuilder &Repair) {
  const auto *Binary = dyn_cast<BinaryOperator>(Count.IgnoreImpCasts());
  const bool IsBare = bindsTightly(Count) ||
                      isa<CStyleCastExpr>(Count.IgnoreImpCasts()) ||
                      (Binary && Binary->isMultiplicativeOp());
  if (!IsBare)
    Repair.insertBefore(Count.getSourceRange(), "(");
  Repair.insertAfter(Count.getSourceRange(), (IsBare ? " * " : ") * ") + Unit);
}

std::string sizeofItem(const Expr &Pointer, Program &Code) {
  const Expr &Bare = *Pointer.IgnoreParenCasts();
  const StringRef Text = Code.Places.writtenText(Bare.getSourceRange());
  const ItemTypes Items = itemTypesOf(Bare);
  if (Items.empty())
    return "";
  return namedDecl(Bare) && !Text.empty()
             ? ("sizeof(*" + Text + ")").str()
             : "sizeof(" + spellType(Items.back(), Code.Context) + ")";
}

void measureItem(const UnaryExprOrTypeTraitExpr &Sizeof, const Expr &Size,
                 const Expr &Pointer, const FunctionBody &Body, Program &Code,
                 FixBuilder &Repair) {
  // A variable's value may serve other buffers, a lone `sizeof` says nothing of
  // the count, and a literal beside it may make up for a part of the error.
  const Factors Parts = factorsOf(Size, Body);
  const std::string Text = sizeofItem(Pointer, Code);
  if (Text.empty() || !Body.contains(Size, Sizeof) || Parts.size() == 1 ||
      (Parts.size() > 2 && llvm::any_of(Parts, llvm::IsaPred<IntegerLiteral>)))
    Repair.abandon();
  Repair.replace(Sizeof.getSourceRange(), Text);
}

std::vector<LinearRange> findLinearRanges(Program &Code) {
  std::vector<LinearRange> Found;
  const auto FieldOf = [](const Stmt &S, StringRef Name) -> const MemberExpr * {
    const auto *Assignment = dyn_cast<BinaryOperator>(&S);
    const auto *Member =
        Assignment && Assignment->getOpcode() == BO_Assign
            ? dyn_cast<MemberExpr>(Assignment->getLHS()->IgnoreParens())
            : nullptr;
    return Member && nameOf(*Member->getMemberDecl()) == Name &&
                   !isProjectCode(Member->getMemberDecl()->getLocation(),
                                  Member->getMemberDecl()
                                      ->getASTContext()
                                      .getSourceManager())
               ? Member
               : nullptr;
  };
  for (const FunctionDecl *Function : Code.sampleOfFunctions()) {
    if (runsOnDeviceAlone(*Function))
      continue;
    // The pointers and the sizes that each descriptor is given.
    struct Given {
      const Expr *Descriptor;
      SmallVector<const Expr *> Pointers = {}, Sizes = {};
    };
    SmallVector<Given, 1> All;
    forEachStatement(*Function, [&](const Stmt &S) {
      const MemberExpr *Size = FieldOf(S, "sizeInBytes"),
                       *Member = Size ? Size : FieldOf(S, "devPtr");
      if (!Member)
        return;
      Given *Own = llvm::find_if(All, [&](const Given &One) {
        return isSameExpression(*One.Descriptor, *Member->getBase(),
                                Code.Context);
      });
      if (Own == All.end())
        Own = &All.emplace_back(Given{Member->getBase()});
      (Size ? Own->Sizes : Own->Pointers)
          .push_back(cast<BinaryOperator>(S).getRHS());
    });
    for (const Given &One : All)
      for (const auto &[Turn, Size] : llvm::enumerate(One.Sizes))
        Found.push_back({Size,
                         One.Pointers.size() == One.Sizes.size()
                             ? One.Pointers[Turn]
                             : nullptr,
                         &Code.bodyOf(*Function)});
  }
  return Found;
}

} // namespace clang::tidy::cuda
