#include "checks/base/flow/Allocation.h"
#include "checks/base/flow/Effects.h"

namespace clang::tidy::cuda {
namespace {

bool allocates(const FunctionDecl &Callee) {
  const StringRef Name = nameOf(Callee);
  if (Name == "DeviceAllocate")
    return isInNamespace(Callee, "cub");
  return llvm::is_contained({"cudaMalloc", "cudaMallocManaged",
                             "cudaMallocAsync", "cudaMallocFromPoolAsync",
                             "cudaMallocPitch"},
                            Name) &&
         isCudaFunction(Callee);
}

/// A call of an allocator, with its arguments sorted out.
struct Allocator {
  Allocator(const Occurrence<CallExpr> &Where, ASTContext &Context)
      : Where(Where) {
    const CallExpr &Call = *Where.At;
    Name = nameOf(*possibleCallees(Call, Context).front());
    // CUB's pool may take a device first.
    const unsigned First = Call.getArg(0)->getType()->isIntegerType() ? 1 : 0;
    Destination = Call.getArg(First);
    if (Name != "cudaMallocPitch")
      Factors = {Call.getArg(First + 1)};
    else if (const Expr *Pitch = addressedBy(*Call.getArg(1)))
      Factors = {Pitch, Call.getArg(3)};
  }

  /// Whether it sets `Pointer`, as `&p` sets `p` and `pp` sets `*pp`.
  bool sets(const Expr &Pointer, const ASTContext &Context) const {
    if (const Expr *Target = addressedBy(*Destination))
      return isSameExpression(*Target, Pointer, Context);
    const auto *Through = dyn_cast<UnaryOperator>(&Pointer);
    return Through && Through->getOpcode() == UO_Deref &&
           isSameExpression(*Destination->IgnoreParenCasts(),
                            *Through->getSubExpr(), Context);
  }

  Occurrence<CallExpr> Where;
  StringRef Name;
  const Expr *Destination;
  /// Their product is the size.
  SmallVector<const Expr *, 2> Factors;
};

bool isDevicePointer(const Expr &Pointer, ArrayRef<Allocator> All,
                     const ASTContext &Context) {
  const Expr *Base = Pointer.IgnoreParenCasts();
  while (isa<BinaryOperator>(Base) &&
         cast<BinaryOperator>(Base)->isAdditiveOp())
    Base = cast<BinaryOperator>(Base)->getLHS()->IgnoreParenCasts();
  return llvm::any_of(All, [&](const Allocator &One) {
    return One.Name != "cudaMallocManaged" && One.sets(*Base, Context);
  });
}

enum class Certainty { Changed, Likely, Proven };

/// Decides whether expressions mean at the bind what they did at an allocation.
class Stability {
public:
  Stability(const CallExpr &From, const Bind &Use, ArrayRef<Allocator> All,
            Program &Code)
      : From(From), To(*Use.Call), Body(*Use.Body), Code(Code),
        Writes(Code, [All, &Code](const Expr &Pointer) {
          return isDevicePointer(Pointer, All, Code.Context);
        }) {}

  Certainty of(const Expr &E) {
    if (isa<UnaryExprOrTypeTraitExpr>(E) || constantValue(E, Code.Context))
      return Certainty::Proven;
    Certainty Result = Certainty::Proven;
    if (const auto *Call = dyn_cast<CallExpr>(&E))
      Result = ofCall(*Call);
    else if (E.isGLValue() && !isa<ParenExpr, CastExpr>(E) &&
             !E.getType()->isFunctionType())
      Result = ofObject(E);
    for (const Stmt *Child : E.children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
        Result = std::min(Result, of(*Operand));
    return Result;
  }

private:
  Certainty ofCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee)
      return isa<CXXOperatorCallExpr>(Call) ? Certainty::Proven
                                            : Certainty::Likely;
    const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
    if (!Member)
      return Callee->isConstexpr() &&
                     llvm::all_of(Call.arguments(),
                                  [](const Expr *One) {
                                    return One->getType()->isArithmeticType();
                                  })
                 ? Certainty::Proven
                 : Certainty::Likely;
    if (nameOf(*Callee) != "size" || !isLibraryAccessor(*Callee))
      return Certainty::Likely;
    // Through a pointer, nothing names the container that may change.
    return Member->getImplicitObjectArgument()->getType()->isPointerType() &&
                   mayBeWritten(nullptr)
               ? Certainty::Likely
               : Certainty::Proven;
  }

  bool mayBeWritten(const Expr *Object) {
    if (Code.mayRunOtherCode({From.getEndLoc(), To.getBeginLoc()}))
      return true;
    return llvm::any_of(Body.statements(), [&](const Stmt *S) {
      const bool EndsBetween = isa<DeclStmt>(S) &&
                               Body.contains(*Body.parent(*S), From) &&
                               !Body.contains(*Body.parent(*S), To);
      return S != &From && S != &To &&
             (EndsBetween || Body.mayRunBetween(*S, From, To)) &&
             Writes.mayWrite(*S, Body, Object);
    });
  }

  bool mayBeSame(const Expr &Object, const Expr &Other) const {
    if (const ValueDecl *Named = namedDecl(Object))
      return namedDecl(Other) == Named;
    const auto *Item = dyn_cast<ArraySubscriptExpr>(&Object);
    const auto *OtherItem = dyn_cast<ArraySubscriptExpr>(&Other);
    if (!Item || !OtherItem)
      return isSameExpression(Object, Other, Code.Context);
    const auto Index = constantValue(*Item->getIdx(), Code.Context);
    const auto OtherIndex = constantValue(*OtherItem->getIdx(), Code.Context);
    return isSameExpression(*Item->getBase(), *OtherItem->getBase(),
                            Code.Context) &&
           (!Index || !OtherIndex || Index == OtherIndex);
  }

  /// Whether the use hands out no address that outlives the statement.
  bool staysPrivate(const Expr &Use) const {
    const Stmt *User = Body.user(Use);
    const auto *Unary = dyn_cast<UnaryOperator>(User);
    if (isa<BinaryOperator, MemberExpr>(User) ||
        (Unary && Unary->isIncrementDecrementOp()))
      return true;
    while (isa_and_nonnull<Expr>(User) && addressedBy(*cast<Expr>(User)))
      User = Body.user(*cast<Expr>(User));
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (!Call)
      return false;
    // A C++ library may keep it, as `std::ref` does.
    const auto Callees = possibleCallees(*Call, Code.Context);
    return !Callees.empty() &&
           llvm::all_of(Callees, [&](const FunctionDecl *Callee) {
             return isInRuntime(*Callee) || allocates(*Callee) ||
                    isCudaFunction(*Callee) ||
                    (!isProjectCode(asWritten(*Callee)->getLocation(),
                                    Code.SM) &&
                     (Callee->isExternC() ||
                      Callee->getOverloadedOperator() == OO_GreaterGreater));
           });
  }

  Certainty ofObject(const Expr &Object) {
    const ValueDecl *Named = namedDecl(Object);
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    const bool IsShared = !Variable || !Variable->hasLocalStorage() ||
                          Variable->getType()->isReferenceType();
    Certainty Result = Certainty::Proven;
    for (const Stmt *S : Body.statements()) {
      const auto *Use = dyn_cast<Expr>(S);
      if (!Use || !Use->isGLValue() || isa<ParenExpr, CastExpr>(Use) ||
          Body.contains(From, *Use) || !mayBeSame(Object, *Use) ||
          !Body.mayChange(*Use))
        continue;
      if (Body.mayRunBetween(*Use, From, To))
        return Certainty::Changed;
      if (Body.precedes(*Use, From) && !staysPrivate(*Use))
        Result = Certainty::Likely;
    }
    if (Named &&
        !Code.inactiveSpellings(nameOf(*Named), {Body.function().getBeginLoc(),
                                                 To.getBeginLoc()})
             .empty())
      return Certainty::Likely;
    return IsShared && mayBeWritten(&Object) ? Certainty::Likely : Result;
  }

  const CallExpr &From, &To;
  const FunctionBody &Body;
  Program &Code;
  Effects Writes;
};

/// Whether the names in `E` find the same declarations at the bind.
bool meansTheSameAt(const Expr &E, const FunctionBody &Home, const Bind &Use,
                    Program &Code) {
  const auto Spells = [&](const NamedDecl &D) {
    const CharSourceRange Text = Code.Places.writtenRange(E.getSourceRange());
    return !Code.spellings(nameOf(D), {Text.getBegin(),
                                       Text.getEnd().getLocWithOffset(-1)})
                .empty() ||
           anyStatement(&E, [&](const Stmt &S) {
             const auto *Name = dyn_cast<DeclRefExpr>(&S);
             return Name && Name->getDecl()->getDeclName() == D.getDeclName();
           });
  };
  const auto LocalsInScope = [&](const FunctionBody &Body, const Stmt &At) {
    std::vector<const Decl *> Found;
    for (const ParmVarDecl *Parameter : Body.function().parameters())
      if (Spells(*Parameter))
        Found.push_back(Parameter);
    for (const Stmt *S : Body.statements())
      if (isa<DeclStmt>(S) && Body.precedes(*S, At) &&
          Body.contains(*Body.parent(*S), At))
        for (const Decl *D : cast<DeclStmt>(S)->decls())
          if (isa<NamedDecl>(D) && Spells(*cast<NamedDecl>(D)))
            Found.push_back(D);
    return Found;
  };
  // A lambda may not capture them.
  for (const Stmt *S = Use.Call; S && !Home.contains(*S, E);
       S = Use.Body->parent(*S))
    if (isa<LambdaExpr>(S))
      return false;
  return LocalsInScope(Home, E) == LocalsInScope(*Use.Body, *Use.Call);
}

/// Whether every configuration allocates what the call's text says, and its
/// macros are the same at the bind.
bool readsAlike(const CallExpr &Call, const Bind &Use, Program &Code) {
  for (SourceLocation Loc = Call.getBeginLoc(); Loc.isMacroID();
       Loc = Code.SM.getImmediateMacroCallerLoc(Loc))
    if (const Directive *Line = Code.Places.token(Loc)->InDirective;
        Line && Code.text().isChosenMacro(Line->subject()->Text))
      return false;
  const TokenRange Between =
      Code.tokensOf({Call.getBeginLoc(), Use.Call->getEndLoc()});
  return llvm::none_of(Between, [](const RawToken &Token) {
    return Token.InDirective &&
           llvm::is_contained({"define", "undef", "include"},
                              Token.InDirective->Name);
  });
}

Allocation describe(const Allocator &Found, const Bind &Use, Program &Code) {
  Allocation Result{Found.Where.At,
                    Found.Where.Body,
                    Found.Factors.size() == 1 ? Found.Factors[0] : nullptr,
                    "",
                    false,
                    Found.Name != "cudaMallocAsync" &&
                        Found.Name != "cudaMallocFromPoolAsync"};
  for (const Expr *Factor : Found.Factors) {
    const StringRef Text = Code.Places.writtenText(Factor->getSourceRange());
    const bool Assigns = anyStatement(Factor, [&](const Stmt &S) {
      return isa<DeclRefExpr, MemberExpr>(S) &&
             Found.Where.Body->mayChange(cast<Expr>(S)) && Result.Bytes;
    });
    if (Text.empty() || Assigns || Text.contains("//") || Text.contains('#') ||
        !meansTheSameAt(*Factor, *Found.Where.Body, Use, Code)) {
      Result.SizeText.clear();
      break;
    }
    const bool IsBare = Result.Bytes || bindsTightly(*Factor);
    Result.SizeText += (Result.SizeText.empty() ? "" : " * ") +
                       (IsBare ? Text.str() : "(" + Text.str() + ")");
  }
  return Result;
}

/// The one allocation of a global or a field, in an earlier function.
std::optional<Allocation> findElsewhere(const Expr &Pointer, const Bind &Use,
                                        ArrayRef<Allocator> All,
                                        Program &Code) {
  const ValueDecl *Named = namedDecl(Pointer);
  if (!Named || Named->getParentFunctionOrMethod())
    return std::nullopt;
  const Allocator *Only = nullptr;
  for (const Allocator &Candidate : All)
    if (Candidate.sets(Pointer, Code.Context) &&
        std::exchange(Only, &Candidate))
      return std::nullopt;
  if (!Only || Only->Where.Body == Use.Body ||
      !Only->Where.Body->function().getDeclContext()->Equals(
          Use.Body->function().getDeclContext()) ||
      !Code.SM.isBeforeInTranslationUnit(Only->Where.At->getBeginLoc(),
                                         Use.Call->getBeginLoc()))
    return std::nullopt;
  return describe(*Only, Use, Code);
}

} // namespace

std::optional<Allocation> findAllocation(const Bind &Use, Program &Code) {
  const FunctionBody &Body = *Use.Body;
  const Expr &Pointer = Body.resolved(Use.pointer());
  // Each bind reads its whole function.
  constexpr int MostAllocations = 100;
  if (llvm::count_if(Code.callsOfKind(allocates), [&](const auto &Call) {
        return Call.Body == &Body;
      }) > MostAllocations)
    return std::nullopt;
  std::vector<Allocator> All;
  for (const Occurrence<CallExpr> &Call : Code.callsOfKind(allocates))
    All.emplace_back(Call, Code.Context);

  const Allocator *Last = nullptr;
  for (const Allocator &Candidate : All)
    if (Candidate.Where.Body == &Body &&
        Candidate.sets(Pointer, Code.Context) &&
        Body.precedes(*Candidate.Where.At, Pointer))
      Last = &Candidate;
  if (!Last)
    return findElsewhere(Pointer, Use, All, Code);

  const CallExpr &Call = *Last->Where.At;
  const bool IsAlwaysRun = Body.dominates(Call, Pointer);
  if (llvm::any_of(All, [&](const Allocator &Other) {
        return &Other != Last && Other.Where.Body == &Body &&
               Other.sets(Pointer, Code.Context) &&
               (!IsAlwaysRun ||
                Body.mayRunBetween(*Other.Where.At, Call, *Use.Call));
      }))
    return std::nullopt;

  Stability Since(Call, Use, All, Code);
  const Certainty Address = Since.of(Pointer);
  if (Address == Certainty::Changed)
    return std::nullopt;
  Certainty Size = Certainty::Proven;
  for (const Expr *Factor : Last->Factors)
    Size = std::min(Size, Since.of(*Factor));

  Allocation Result = describe(*Last, Use, Code);
  if (Size == Certainty::Changed)
    Result.SizeText.clear();
  Result.IsProven = IsAlwaysRun &&
                    std::min(Address, Size) == Certainty::Proven &&
                    readsAlike(Call, Use, Code);
  Result.IsAligned &= IsAlwaysRun;
  return Result;
}

} // namespace clang::tidy::cuda
