#include "checks/base/flow/Ranges.h"
#include "checks/base/flow/trace/Values.h"
#include "checks/base/source/Ownership.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

using llvm::APInt;
using llvm::ConstantRange;

constexpr unsigned MostCallers = 64;
/// A test against less than this picks a case, and bounds nothing.
constexpr int64_t SmallestBound = 32;

static APInt wide(int64_t Number) {
  return {Ranges::Bits, uint64_t(Number), true};
}

ConstantRange Ranges::between(int64_t Low, int64_t High) {
  return {wide(Low), wide(High) + 1};
}

ConstantRange Ranges::hull(const ConstantRange &A, const ConstantRange &B) {
  return A.unionWith(B, ConstantRange::Signed);
}

/// Such as `tid`, `numWarps` or `multiProcessorCount`.
static bool isNamedForThreads(const ValueDecl &Named) {
  return llvm::any_of(wordsOf(nameOf(Named)), [](StringRef Word) {
    return llvm::is_contained(
        {"tid", "lane", "warp", "warps", "nwarps", "nthreads", "processor"},
        Word);
  });
}

bool isNamedForWarpSize(const NamedDecl &Named) {
  return llvm::is_contained({"warpsize", "threadsperwarp", "wavefrontsize"},
                            llvm::join(wordsOf(nameOf(Named)), ""));
}

static std::optional<int64_t> onlyOne(const ConstantRange &Values) {
  return Values.isSingleElement() ? Values.getLower().trySExtValue()
                                  : std::nullopt;
}

ArrayRef<Occurrence<CallExpr>> Ranges::callersOf(const FunctionDecl &Function) {
  const auto [Entry, IsNew] = Callers.try_emplace(Function.getCanonicalDecl());
  if (IsNew)
    Entry->second = Code.directCallsTo(Function);
  return Entry->second;
}

ArrayRef<Occurrence<CallExpr>>
Ranges::callersAsWrittenOf(const FunctionDecl &Function) {
  if (!callersOf(Function).empty())
    return callersOf(Function);
  const auto [Entry, IsNew] = WrittenCallers.try_emplace(asWritten(Function));
  if (IsNew)
    Entry->second = Code.callsTo(Function);
  return Entry->second;
}

std::vector<Occurrence<Expr>>
Ranges::argumentsFor(const ParmVarDecl &Parameter) {
  const auto *Owner = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
  if (!Owner || callersOf(*Owner).size() > MostCallers)
    return {};
  std::vector<Occurrence<Expr>> Found;
  for (const auto &[Call, Caller] : callersOf(*Owner)) {
    const unsigned Index =
        Parameter.getFunctionScopeIndex() +
        (isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Owner));
    if (Index >= Call->getNumArgs())
      return {};
    Found.push_back({Call->getArg(Index), Caller});
  }
  return Found;
}

ConstantRange Ranges::ofUnknown(QualType Type) const {
  // In a template, the `(a)` of `int x(a)` has no type.
  const unsigned Width = !Type.isNull() &&
                                 Type->isIntegralOrEnumerationType() &&
                                 !Type->isDependentType()
                             ? Code.Context.getIntWidth(Type)
                             : 32;
  return between(0, Width > 32    ? int64_t{1} << 40
                    : Width == 32 ? int64_t{1} << 20
                                  : int64_t(llvm::maxUIntN(Width)));
}

bool Ranges::exceeds(const ConstantRange &Values, QualType Type) const {
  const unsigned Width =
      Code.Context.getIntWidth(Type) - Type->isSignedIntegerOrEnumerationType();
  return !Values.isEmptySet() && Values.getSignedMax().sgt(APInt::getLowBitsSet(
                                     Bits, std::min(Width, 64U)));
}

ConstantRange Ranges::heldBy(const ConstantRange &Values, QualType Type) const {
  if (!Type->isIntegralOrEnumerationType() || Type->isDependentType() ||
      Values.isEmptySet() || Values.isSignWrappedSet())
    return ofUnknown(Type);
  const auto High = int64_t(llvm::maxUIntN(std::min(
      Code.Context.getIntWidth(Type) - Type->isSignedIntegerOrEnumerationType(),
      62U)));
  return Values.smin(between(High, High)).smax(between(-High - 1, -High - 1));
}

ConstantRange Ranges::of(const Expr &E, const FunctionBody &Body) {
  if (const auto Found = Known.find(&E); Found != Known.end())
    return Found->second;
  if (Depth > DeepestQuestion || E.isInstantiationDependent())
    return ofUnknown(E.getType());
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  // A question that leads back to itself finds this.
  const auto Entry = Known.emplace(&E, ofUnknown(E.getType())).first;
  const ConstantRange Values = compute(*E.IgnoreParens(), Body);
  if (!Values.isEmptySet())
    Entry->second = Values.getMinSignedBits() < 64
                        ? Values
                        : heldBy(Values, Code.Context.LongLongTy);
  return Entry->second;
}

std::optional<int64_t> Ranges::exactly(const Expr &E,
                                       const FunctionBody &Body) {
  return onlyOne(of(E, Body));
}

/// As `a < b ? a : b` does.
static bool takesLesser(const ConditionalOperator &Choice,
                        const ASTContext &Context) {
  const auto *Test =
      dyn_cast<BinaryOperator>(Choice.getCond()->IgnoreParenImpCasts());
  if (!Test || !Test->isRelationalOp())
    return false;
  const bool IsLess = Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE;
  const auto IsSame = [&](const Expr *A, const Expr *B) {
    return isSameExpression(*A->IgnoreParenCasts(), *B->IgnoreParenCasts(),
                            Context);
  };
  return IsSame(Choice.getTrueExpr(),
                IsLess ? Test->getLHS() : Test->getRHS()) &&
         IsSame(Choice.getFalseExpr(),
                IsLess ? Test->getRHS() : Test->getLHS());
}

ConstantRange Ranges::compute(const Expr &E, const FunctionBody &Body) {
  if (!E.getType()->isIntegralOrEnumerationType())
    return ofUnknown(E.getType());
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return ofBinary(*Binary, Body);
  if (const auto Builtin = builtinVariableIn(E))
    return ofBuiltin(Builtin->first, Builtin->second, Body.function());
  if (const std::optional<int64_t> Number = constantValue(E, Code.Context))
    return between(*Number, *Number);
  if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
    const Expr &Inner = *Cast->getSubExpr();
    if (!Inner.getType()->isIntegralOrEnumerationType())
      return ofUnknown(Code.Context.IntTy);
    const unsigned From = Code.Context.getIntWidth(Inner.getType()),
                   To = Code.Context.getIntWidth(E.getType());
    ConstantRange Values = of(Inner, Body);
    if (From == To)
      return Values;
    // Who narrows a bare unknown trusts it to be a plain count.
    return From > To && Values == ofUnknown(Inner.getType())
               ? ofUnknown(E.getType())
               : heldBy(Values, From < To ? Inner.getType() : E.getType());
  }
  if (isa<FullExpr, MaterializeTemporaryExpr>(E))
    return of(*cast<Expr>(*E.child_begin()), Body);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return of(*Default->getExpr(), Body);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return of(*Default->getExpr(), Body);
  if (isa<ImplicitValueInitExpr>(E))
    return between(0, 0);
  if (const auto *List = dyn_cast<InitListExpr>(&E);
      List && List->getNumInits() == 1)
    return of(*List->getInit(0), Body);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    const ConstantRange First = of(*Choice->getTrueExpr(), Body),
                        Second = of(*Choice->getFalseExpr(), Body);
    return takesLesser(*Choice, Code.Context) ? First.smin(Second)
                                              : hull(First, Second);
  }
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return withinTests(ofCall(*Call, Body), Body.repeatsOf(*Call), true, Body);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    if (const auto Values = ofMember(*Member, Body);
        Values && *Values != ofUnknown(E.getType()))
      return heldBy(*Values, E.getType());
  if (const auto *Item = dyn_cast<ArraySubscriptExpr>(&E))
    return ofItem(*Item, Body).value_or(ofUnknown(E.getType()));
  const ValueDecl *Named = namedDecl(E);
  ConstantRange Values =
      isa_and_nonnull<VarDecl>(Named)
          ? heldBy(ofVariable(*cast<VarDecl>(Named), Body), E.getType())
          : ofUnknown(E.getType());
  if (!Named || Values != ofUnknown(E.getType()))
    return Values;
  if (isNamedForWarpSize(*Named))
    return between(WarpSize, WarpSize);
  return isNamedForThreads(*Named) ? between(0, 1024) : Values;
}

ConstantRange Ranges::ofBinary(const BinaryOperator &Binary,
                               const FunctionBody &Body) {
  if (Binary.isComparisonOp() || Binary.isLogicalOp())
    return between(0, 1);
  const ConstantRange Left = of(*Binary.getLHS(), Body),
                      Right = of(*Binary.getRHS(), Body);
  const bool IsShiftKnown = onlyOne(Right) && Right.getLower().ult(64);
  switch (Binary.getOpcode()) {
  case BO_Add:
    return Left.add(Right);
  case BO_Sub:
    // A difference of counts is a count.
    return onlyOne(Left) && onlyOne(Right)
               ? Left.sub(Right)
               : Left.sub(Right).smax(between(0, 0));
  case BO_Mul:
    return Left.multiply(Right);
  case BO_Div:
    return Left.sdiv(Right);
  case BO_Rem:
    return Left.srem(Right);
  case BO_Shl:
    return IsShiftKnown ? Left.shl(Right) : ofUnknown(Binary.getType());
  case BO_Shr:
    return IsShiftKnown ? Left.ashr(Right) : hull(Left, between(0, 0));
  case BO_And:
    return Left.binaryAnd(Right);
  case BO_Or:
    return Left.binaryOr(Right);
  case BO_Xor:
    return Left.binaryXor(Right);
  case BO_Assign:
  case BO_Comma:
    return of(*Binary.getRHS(), Body);
  default:
    return ofUnknown(Binary.getType());
  }
}

ConstantRange Ranges::ofCall(const CallExpr &Call, const FunctionBody &Body) {
  const StringRef Name = calleeName(Call);
  if (Call.getNumArgs() == 2 && (Name == "min" || Name == "max")) {
    const ConstantRange A = of(*Call.getArg(0), Body),
                        B = of(*Call.getArg(1), Body);
    return Name == "min" ? A.smin(B) : A.smax(B);
  }
  if (Name == "thread_rank" || Name == "meta_group_rank" ||
      Name == "meta_group_size" || Name == "num_threads")
    if (const auto *Method =
            dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
        Method && !nameOf(*Method->getParent()).contains("grid"))
      return between(0, 1024);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    if (const std::optional<ConstantRange> Length = ofLength(*Member, Body))
      return *Length;
  const FunctionDecl *Callee = Call.getDirectCallee();
  const FunctionDecl *Definition =
      Callee && isProjectCode(Callee->getLocation(), Code.SM)
          ? Callee->getDefinition()
          : nullptr;
  const auto *Block =
      Definition ? dyn_cast_or_null<CompoundStmt>(Definition->getBody())
                 : nullptr;
  const auto *Return = Block && Block->size() == 1
                           ? dyn_cast<ReturnStmt>(Block->body_front())
                           : nullptr;
  if (!Return || !Return->getRetValue() || isa<CXXOperatorCallExpr>(Call))
    return ofUnknown(Call.getType());
  // What its other callers pass does not count here.
  Ranges Inner(Code);
  Inner.Depth = Depth + DeepestQuestion / 4;
  for (const auto &[Parameter, Argument] :
       llvm::zip(Definition->parameters(), Call.arguments()))
    Inner.Known.emplace(Parameter, of(*Argument, Body));
  return heldBy(Inner.of(*Return->getRetValue(), Code.bodyOf(*Definition)),
                Call.getType());
}

/// The bound, if this change of a variable is the step of `for (; i < n; ...)`.
static const Expr *boundOfStep(const Expr &Use, const FunctionBody &Body) {
  const Stmt *Step = Body.user(Use);
  const auto *For =
      dyn_cast_or_null<ForStmt>(Step ? Body.parent(*Step) : nullptr);
  const auto *Test = For && For->getInc() == Step
                         ? dyn_cast_or_null<BinaryOperator>(For->getCond())
                         : nullptr;
  return Test && Test->isComparisonOp() &&
                 namedDecl(*Test->getLHS()) == namedDecl(Use)
             ? Test->getRHS()
             : nullptr;
}

bool Ranges::isLimiting(const BinaryOperator &Assignment) {
  const auto *Call =
      dyn_cast<CallExpr>(Assignment.getRHS()->IgnoreParenCasts());
  return Call && calleeName(*Call) == "min" &&
         anyStatement(Call, [&](const Stmt &S) {
           return isa<Expr>(S) &&
                  namedDecl(cast<Expr>(S)) == namedDecl(*Assignment.getLHS());
         });
}

/// As in `if (width > 7 || ...) return;`.
static bool rejectsLarger(const BinaryOperator &Test,
                          const FunctionBody &Body) {
  const Stmt *User = Body.user(Test);
  while (operatorOf(User) == OO_PipePipe)
    User = Body.user(*cast<Expr>(User));
  const auto *If = dyn_cast_or_null<IfStmt>(User);
  const auto *Block = If ? dyn_cast<CompoundStmt>(If->getThen()) : nullptr;
  const Stmt *Last = Block ? Block->body_back() : If ? If->getThen() : nullptr;
  if (const auto *Step = dyn_cast_or_null<Expr>(Last))
    Last = Step->IgnoreImplicit();
  return (Test.getOpcode() == BO_GT || Test.getOpcode() == BO_GE) &&
         isa_and_nonnull<ReturnStmt, CXXThrowExpr>(Last);
}

/// A count of multiprocessors, or of the blocks that fit on one.
static bool isAskedOfDevice(const Expr &Use, const FunctionBody &Body) {
  const CallExpr *Call = Body.callGivenAddress(Use);
  return Call && (calleeName(*Call) == "cudaDeviceGetAttribute" ||
                  calleeName(*Call).starts_with("cudaOccupancy"));
}

ConstantRange Ranges::ofVariable(const VarDecl &Variable,
                                 const FunctionBody &Body) {
  const QualType Type = Variable.getType().getNonReferenceType();
  if (const auto Found = Known.find(&Variable); Found != Known.end())
    return Found->second;
  const auto Entry = Known.emplace(&Variable, ofUnknown(Type)).first;
  ConstantRange Values = ConstantRange::getEmpty(Bits);
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable)) {
    const std::vector<Occurrence<Expr>> Passed = argumentsFor(*Parameter);
    if (Passed.empty())
      Values = ofUnknown(Type);
    for (const auto &[Argument, Caller] : Passed)
      Values = hull(Values, of(*Argument, *Caller));
  } else if (const Expr *Initial = Variable.getAnyInitializer()) {
    Values = of(*Initial, Body);
  } else if (!Variable.hasLocalStorage()) {
    return Entry->second;
  }
  // Another file may set it, or the host.
  if (!Variable.hasLocalStorage() && !Type.isConstQualified() &&
      (Variable.hasAttr<CUDAConstantAttr>() ||
       Variable.hasAttr<CUDADeviceAttr>()))
    return Entry->second;

  for (const auto &[Use, User] : Code.usesOf(Variable)) {
    if (!User->mayChange(*Use) || User->isCapture(*Use))
      continue;
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User->user(*Use));
    if (const Expr *Bound = boundOfStep(*Use, *User))
      Values = hull(Values, of(*Bound, *User));
    else if (Assignment && Assignment->getOpcode() == BO_Assign)
      Values = isLimiting(*Assignment)
                   ? of(*Assignment->getRHS(), *User)
                   : hull(Values, of(*Assignment->getRHS(), *User));
    else if (isAskedOfDevice(*Use, *User))
      Values = isNamedForWarpSize(Variable) ? between(WarpSize, WarpSize)
                                            : hull(Values, between(0, 1024));
    else
      Values = hull(Values, ofUnknown(Type));
  }
  if (Values.isEmptySet())
    return Entry->second;
  Entry->second = Values;
  if (Variable.isLocalVarDeclOrParm())
    Entry->second = withinTests(Values, Body.uses(Variable),
                                isa<ParmVarDecl>(Variable), Body);
  return Entry->second;
}

ConstantRange Ranges::withinTests(ConstantRange Values,
                                  ArrayRef<const Expr *> Uses,
                                  bool NeedsConstant,
                                  const FunctionBody &Body) {
  for (const Expr *Use : onlyOne(Values) ? ArrayRef<const Expr *>() : Uses)
    if (const auto *Test = dyn_cast_or_null<BinaryOperator>(Body.user(*Use));
        Test && Test->isRelationalOp() &&
        Body.contains(*Test->getLHS(), *Use) &&
        (!NeedsConstant || constantValue(*Test->getRHS(), Code.Context)))
      if (const APInt Most = of(*Test->getRHS(), Body).getSignedMax();
          Most.sge(SmallestBound) ||
          (Most.sgt(1) && rejectsLarger(*Test, Body)))
        Values = Values.smin(ConstantRange(Most));
  return Values;
}

std::optional<int64_t> Ranges::exactAxis(const Expr &Size, unsigned Axis,
                                         const FunctionBody &Body) {
  const std::optional<ConstantRange> Values = ofField(Size, Axis, Body);
  return Values ? onlyOne(*Values) : std::nullopt;
}

ConstantRange Ranges::ofBuiltin(StringRef Name, unsigned Axis,
                                const FunctionDecl &Function) {
  const bool IsOfGrid = Name == "blockIdx" || Name == "gridDim";
  const int64_t Limit =
      IsOfGrid ? (Axis == 0 ? INT32_MAX : 65535) : (Axis == 2 ? 64 : 1024);
  ConstantRange Sizes = ConstantRange::getEmpty(Bits);
  if (Function.hasAttr<CUDAGlobalAttr>()) {
    // The launches that are out of sight are taken to be like the others.
    if (const ArrayRef<LaunchSite> Launches = launchesOf(Function);
        Launches.size() <= MostCallers)
      for (const LaunchSite &One : Launches)
        if (One.Grid)
          Sizes = hull(
              Sizes, ofField(IsOfGrid ? *One.Grid : *One.Block, Axis, *One.Body)
                         .value_or(between(1, Limit)));
  } else if (const ArrayRef<Occurrence<CallExpr>> Calls =
                 callersAsWrittenOf(Function);
             Depth < DeepestQuestion && Calls.size() <= 2) {
    // A helper runs in its callers' grids.
    const llvm::SaveAndRestore Deeper(Depth, Depth + DeepestQuestion / 4);
    for (const auto &[Call, Caller] : Calls)
      Sizes = hull(Sizes, ofBuiltin(IsOfGrid ? "gridDim" : "blockDim", Axis,
                                    Caller->function()));
  }
  if (Sizes.isEmptySet())
    Sizes = between(1, Limit);
  Sizes = Sizes.smin(between(Limit, Limit)).smax(between(1, 1));
  return Name.ends_with("Dim") ? Sizes
                               : ConstantRange(wide(0), Sizes.getSignedMax());
}

} // namespace clang::tidy::cuda
