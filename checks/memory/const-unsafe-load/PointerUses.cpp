#include "checks/memory/const-unsafe-load/PointerUses.h"
#include "checks/memory/const-unsafe-load/Findings.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {
namespace {

/// A type that becomes whatever it is given: `auto`, or a template parameter.
bool adapts(QualType Type) {
  return Type->getContainedAutoType() ||
         isa<TemplateTypeParmType>(
             Type.getNonReferenceType().getCanonicalType());
}

bool isLoadInstruction(const GCCAsmStmt &Assembly) {
  const auto Has = [Text = Assembly.getAsmString()](StringRef Opcodes) {
    return llvm::Regex(("(^|[^a-z_.:])(" + Opcodes + ")\\.").str()).match(Text);
  };
  return Has("ld|ldu|ldmatrix") &&
         !Has("st|stmatrix|atom|red|cp|mbarrier|multimem|discard|tensormap");
}

/// Inline PTX writes through an address whatever its type, so const proves
/// nothing in a function that has such an instruction, or calls one that does.
bool mayWriteInAssembly(const FunctionDecl &Function, unsigned Depth = 4) {
  return anyStatement(Function.getBody(), [&](const Stmt &S) {
    if (const auto *Assembly = dyn_cast<GCCAsmStmt>(&S))
      return !isLoadInstruction(*Assembly) &&
             StringRef(Assembly->getAsmString()).contains('[');
    const auto *Call = dyn_cast<CallExpr>(&S);
    ASTContext &Context = Function.getASTContext();
    return Call && Depth > 0 && !libraryAccess(*Call, Context) &&
           llvm::any_of(possibleCallees(*Call, Context),
                        [&](const FunctionDecl *Callee) {
                          return isProjectCode(Callee->getLocation(),
                                               Context.getSourceManager()) &&
                                 mayWriteInAssembly(*Callee, Depth - 1);
                        });
  });
}

/// Whether an inactive branch does no more than `return *p`, `x = p[i];` or
/// `__ldg(p)`.
bool looksLikeRead(Cursor Name) {
  const bool IsBare =
      (Name - 1).is(tok::raw_identifier, tok::equal, tok::l_paren);
  const Cursor Before = Name - (IsBare ? 1 : 2);
  if (Before.is(tok::l_paren) && (Before - 1).is("__ldg"))
    return true;
  const bool IsItem = IsBare && (Name + 1).is(tok::l_square);
  return (IsItem || (Name - 1).is(tok::star)) &&
         Before.is("return", tok::equal) &&
         ((IsItem ? (Name + 1).closing() : Name) + 1).is(tok::semi);
}

/// Whether a const pointer would select other code than a mutable one does.
bool isSpecializedForMutable(const FunctionDecl &Callee, unsigned Index) {
  const FunctionTemplateDecl *Template = Callee.getDescribedFunctionTemplate();
  return Template &&
         llvm::any_of(Template->specializations(), [&](const auto *Special) {
           return Special->getTemplateSpecializationKind() ==
                      TSK_ExplicitSpecialization &&
                  pointsToMutable(Special->getParamDecl(Index)->getType());
         });
}

/// Whether an overload for const pointers may then take the call from `Callee`.
bool hasRivalForConst(const FunctionDecl &Callee, unsigned Index) {
  const auto MayTakeSame = [](const ParmVarDecl *A, const ParmVarDecl *B) {
    return !A->getType()->isRecordType() || !B->getType()->isRecordType() ||
           A->getASTContext().hasSameUnqualifiedType(A->getType(),
                                                     B->getType());
  };
  return llvm::any_of(
      Callee.getDeclContext()->getRedeclContext()->lookup(Callee.getDeclName()),
      [&](const NamedDecl *D) {
        const FunctionDecl *Other = D->getUnderlyingDecl()->getAsFunction();
        return Other &&
               llvm::equal(Other->parameters(), Callee.parameters(),
                           MayTakeSame) &&
               pointsToConst(Other->getParamDecl(Index)->getType());
      });
}

} // namespace

bool pointsToConst(QualType Type) {
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Type.isConstQualified() ||
           Array->getElementType().isConstQualified();
  return Type->isPointerType() && Type->getPointeeType().isConstQualified();
}

bool pointsToMutable(QualType Type) {
  return Type->isPointerType() && !Type->getPointeeType().isConstQualified();
}

QualType pointerTypeOf(const Expr &Pointer) {
  const Expr *E = Pointer.IgnoreParens();
  if (!E->isTypeDependent())
    return E->getType();
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    return pointerTypeOf(*Sum->getLHS());
  if (const auto *Sum = dyn_cast<CXXOperatorCallExpr>(E);
      Sum && Sum->getOperator() == OO_Plus)
    return pointerTypeOf(*Sum->getArg(0));
  if (const auto *Item = dyn_cast_or_null<ArraySubscriptExpr>(addressedBy(*E));
      Item && !isa<CastExpr>(E))
    return pointerTypeOf(*Item->getLHS());
  return E->getType();
}

void addConst(const TypeSourceInfo *Type, FixBuilder &Repair) {
  const TypeLoc Written =
      Type ? Type->getTypeLoc().getUnqualifiedLoc() : TypeLoc();
  // `const` before an alias of a pointer would apply to the pointer.
  if (Written.isNull() ||
      (!Written.getAs<PointerTypeLoc>() && !Written.getAs<ArrayTypeLoc>()) ||
      Written.getNextTypeLoc().getAs<PointerTypeLoc>())
    Repair.abandon();
  else
    Repair.insertBefore(Written.getBeginLoc(), "const ");
}

bool PointerUses::onlyReads(const ParmVarDecl &Parameter,
                            const FunctionBody &Body) {
  return followVariable(Parameter, Body);
}

bool PointerUses::onlyReads(const ExplicitCastExpr &Cast,
                            const FunctionBody &Body) {
  return followCast(Cast, Body);
}

bool PointerUses::followVariable(const VarDecl &Variable,
                                 const FunctionBody &Body) {
  if (!Followed.insert(&Variable).second)
    return true;
  const SourceRange Range = Body.function().getBody()->getSourceRange();
  return llvm::all_of(
             Body.uses(Variable),
             [&](const Expr *Use) { return followPointer(*Use, Body); }) &&
         llvm::all_of(Code.inactiveSpellings(nameOf(Variable), Range),
                      looksLikeRead);
}

bool PointerUses::followPointer(const Expr &Pointer, const FunctionBody &Body) {
  const Expr &Whole = Body.wrapped(Pointer);
  const Stmt *User = Body.parent(Whole);
  if (!User)
    return false;
  if (Whole.getType()->isBooleanType() ||
      isa<UnaryExprOrTypeTraitExpr, LambdaExpr, IfStmt, ForStmt, WhileStmt,
          CompoundStmt>(User))
    return true;

  if (const auto *Unary = dyn_cast<UnaryOperator>(User)) {
    if (Unary->getOpcode() == UO_Deref)
      return followObject(*Unary, Body);
    return Unary->getOpcode() == UO_LNot ||
           (Unary->isIncrementDecrementOp() && followPointer(*Unary, Body));
  }
  if (isa<ArraySubscriptExpr, MemberExpr, CXXDependentScopeMemberExpr>(User))
    return followObject(*cast<Expr>(User), Body);
  if (const auto *Binary = dyn_cast<BinaryOperator>(User)) {
    if (Binary->isComparisonOp() || Binary->isLogicalOp() ||
        Binary->getType()->isIntegerType())
      return !Binary->isAssignmentOp();
    return (!Binary->isAssignmentOp() || Binary->getLHS() == &Whole) &&
           followPointer(*Binary, Body);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(User))
    return Choice->getCond() == &Whole || followPointer(*Choice, Body);
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(User))
    return followCast(*Cast, Body);
  // In a template, a visible `operator+` makes any sum a call.
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(User);
      Operator && Operator->isTypeDependent() &&
      Operator->getOperator() != OO_Call) {
    if (Operator->getOperator() == OO_Star && Operator->getNumArgs() == 1)
      return followObject(*Operator, Body);
    return Operator->isComparisonOp() ||
           (llvm::is_contained({OO_Plus, OO_Minus, OO_PlusPlus, OO_PlusEqual},
                               Operator->getOperator()) &&
            followPointer(*Operator, Body));
  }
  if (const auto *Call = dyn_cast<CallExpr>(User))
    return followArgument(*Call, Whole, Body);
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(User)) {
    Reads = true;
    return isLoadInstruction(*Assembly);
  }

  const VarDecl *Copy = Body.initializedBy(Whole);
  if (!Copy || Copy->getType()->isReferenceType())
    return false;
  if (pointsToConst(Copy->getType())) {
    Reads = true;
    return !mayWriteInAssembly(Body.function());
  }
  if (!adapts(Copy->getType()) || !Copy->getType()->getContainedAutoType()) {
    // Its neighbours in the declaration share the type.
    if (CalleeDepth > 0 || !cast<DeclStmt>(User)->isSingleDecl())
      Repair.abandon();
    addConst(Copy->getTypeSourceInfo(), Repair);
  }
  return followVariable(*Copy, Body);
}

bool PointerUses::followCast(const ExplicitCastExpr &Cast,
                             const FunctionBody &Body) {
  const QualType To = Cast.getTypeAsWritten();
  if (To->isVoidType() || To->isBooleanType())
    return true;
  if (To->isIntegerType()) {
    const Stmt *User = Body.user(Cast);
    if (const auto *Back = dyn_cast_or_null<ExplicitCastExpr>(User))
      return followCast(*Back, Body);
    // An alignment test.
    const OverloadedOperatorKind Kind = operatorOf(User);
    if (Kind != OO_Amp)
      return Kind == OO_Percent;
    // A mask may also round the address.
    const Stmt *Outer = Body.user(*cast<Expr>(User));
    return !isa_and_nonnull<ExplicitCastExpr>(Outer) &&
           !anyStatement(User, [](const Stmt &S) {
             const auto *Unary = dyn_cast<UnaryOperator>(&S);
             return Unary && Unary->getOpcode() == UO_Not;
           });
  }
  if (pointsToConst(To)) {
    Reads = true;
    return !mayWriteInAssembly(Body.function());
  }
  if (!To->isPointerType())
    return false;
  if (CalleeDepth > 0)
    Repair.abandon();
  keepConst(Cast, Body);
  return followPointer(Cast, Body);
}

void PointerUses::keepConst(const ExplicitCastExpr &Cast,
                            const FunctionBody &Body) {
  const ASTContext &Context = Code.Context;
  const Expr &Operand = *Cast.getSubExprAsWritten();
  QualType From = pointerTypeOf(Operand);
  if (From->isArrayType())
    From = Context.getArrayDecayedType(From);
  const QualType To = Cast.getTypeAsWritten()->getPointeeType();
  // In an instantiation, the types may be the same by chance.
  const bool OnlyDropsConst =
      From->isPointerType() &&
      (isa<CXXConstCastExpr>(Cast)
           ? From->getPointeeType().isVolatileQualified() ==
                 To.isVolatileQualified()
           : !Body.function().isTemplateInstantiation() &&
                 Context.hasSameType(From->getPointeeType().withConst(),
                                     To.withConst()));
  if (!OnlyDropsConst) {
    addConst(Cast.getTypeInfoAsWritten(), Repair);
    return;
  }
  if (isa<CStyleCastExpr>(Cast)) {
    Repair.removeUpTo(Cast.getBeginLoc(), Operand.getSourceRange());
    return;
  }
  const Stmt *User = Body.user(Cast);
  const bool StandsAlone =
      bindsTightly(Operand) || isa<DeclStmt, CXXNamedCastExpr>(User) ||
      (isa<CallExpr>(User) && !isa<CXXOperatorCallExpr>(User));
  const CharSourceRange Whole = Code.Places.writtenRange(Cast.getSourceRange());
  const CharSourceRange Inner =
      Code.Places.writtenRange(Operand.getSourceRange());
  if (Code.Places.writtenRange(Cast.getBeginLoc()).isInvalid())
    Repair.abandon();
  Repair.replace(Whole.getBegin(), Inner.getBegin(), StandsAlone ? "" : "(");
  if (StandsAlone)
    Repair.removeAfter(Operand.getSourceRange(), Cast.getEndLoc());
}

bool PointerUses::followArgument(const CallExpr &Call, const Expr &Argument,
                                 const FunctionBody &Body) {
  const unsigned Index = positionOf(Call, Argument);
  if (Index == Call.getNumArgs())
    return false;
  Reads = true;
  if (const auto Access = libraryAccess(Call, Code.Context);
      Access && Access->Argument == Index) {
    if (Access->IsStore)
      return false;
    if (StopAtLibrary) {
      Loads.insert(&Call);
      return true;
    }
    // A tile class takes any iterator, and knows what to do with const.
    if (isa<CXXMethodDecl>(possibleCallees(Call, Code.Context).front()))
      return true;
  }

  // The result is the address again, which only a load here may take.
  if (calleeName(Call).starts_with("__cvta") &&
      llvm::none_of(Body.statements(), llvm::IsaPred<GCCAsmStmt>))
    return false;
  const auto Callees = possibleCallees(Call, Code.Context);
  return !Callees.empty() && llvm::all_of(Callees, [&](const auto *Candidate) {
    const FunctionDecl *Callee = asWritten(*Candidate)->getDefinition();
    const ParmVarDecl *Parameter =
        parameterFor(Call, Callee ? *Callee : *Candidate, Index);
    if (!Parameter)
      return false;
    const QualType Type = Parameter->getType();
    if (pointsToConst(Type))
      return libraryAccess(*Candidate) || !mayWriteInAssembly(Body.function());
    if (!Callee || !Callee->getBody() || Type->isReferenceType())
      return false;
    if (Type->isPointerType()) {
      Needs.insert(Parameter);
      return true;
    }
    if (!adapts(Type) ||
        isSpecializedForMutable(*Callee, Parameter->getFunctionScopeIndex()) ||
        hasRivalForConst(*Callee, Parameter->getFunctionScopeIndex()))
      return false;
    if (CalleeName(Call).isGivenPointer())
      Repair.abandon();
    const llvm::SaveAndRestore Deeper(CalleeDepth, CalleeDepth + 1);
    return followVariable(*Parameter, Code.bodyOf(*Callee));
  });
}

bool PointerUses::followObject(const Expr &Object, const FunctionBody &Body) {
  Reads = true;
  if (const auto *Member = dyn_cast<MemberExpr>(&Object))
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl()))
      return Method->isConst() || Method->isStatic();
  const Expr &Whole = Body.wrapped(Object);
  for (const Expr *Step = &Object; Step != &Whole;) {
    Step = cast<Expr>(Body.parent(*Step));
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Step);
    if (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
      return followPointer(*Cast, Body);
    if (Cast && (Cast->isPRValue() || Cast->getType().isConstQualified()))
      return true;
  }

  // What follows is mostly dependent code, which has no implicit casts yet.
  const Stmt *User = Body.parent(Whole);
  if (!User || isa<UnaryExprOrTypeTraitExpr, IfStmt>(User))
    return User;
  if (isa<MemberExpr, CXXDependentScopeMemberExpr, ConditionalOperator>(User))
    return followObject(*cast<Expr>(User), Body);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(User))
    return Subscript->getRHS() == &Whole || followObject(*Subscript, Body);
  if (const auto *Unary = dyn_cast<UnaryOperator>(User))
    return Unary->getOpcode() == UO_AddrOf ? followPointer(*Unary, Body)
                                           : !Unary->isIncrementDecrementOp();
  if (const auto *Binary = dyn_cast<BinaryOperator>(User))
    return !Binary->isCommaOp() &&
           (!Binary->isAssignmentOp() || Binary->getRHS() == &Whole);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(User);
      Operator && Operator->isTypeDependent()) {
    if (Operator->getOperator() == OO_Amp && Operator->getNumArgs() == 1)
      return followPointer(*Operator, Body);
    return Operator->isAssignmentOp()
               ? Operator->getArg(1) == &Whole
               : Operator->isInfixBinaryOp() &&
                     !llvm::is_contained({OO_LessLess, OO_GreaterGreater,
                                          OO_PlusPlus, OO_MinusMinus},
                                         Operator->getOperator());
  }
  if (const auto *Call = dyn_cast<CallExpr>(User))
    return takesCopy(*Call, Whole, Code.Context);
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(User))
    return isCopyOrConst(Cast->getTypeAsWritten());
  if (const auto *Conversion = dyn_cast<CXXUnresolvedConstructExpr>(User))
    return Conversion->getNumArgs() == 1;
  if (isa<ReturnStmt>(User))
    return isCopyOrConst(Body.function().getReturnType()) &&
           !Body.function().getReturnType()->getAs<DecltypeType>();
  const VarDecl *Copy = Body.initializedBy(Whole);
  return Copy && isCopyOrConst(Copy->getType());
}

} // namespace clang::tidy::cuda
