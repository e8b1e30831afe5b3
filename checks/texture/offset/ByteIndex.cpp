#include "checks/base/frontend/DeferredInstances.h"
#include "checks/texture/offset/Findings.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation ByteIndex{
    "byte-index",
    "'{0}' is an offset in bytes, but is used as an index of texels"};

/// Follows a byte offset through sums, variables and calls to a fetch's index.
class IndexSearch {
public:
  IndexSearch(const Bind &Use, Program &Code) : Use(Use), Code(Code) {}

  /// Whether the variable is scaled in place, or required to be zero.
  bool isHandled(const ValueDecl &Holder) {
    return llvm::any_of(Code.usesOf(Holder), [&](const Occurrence<Expr> &Name) {
      const Expr *E = &Name.Body->wrapped(*Name.At);
      while (isa_and_nonnull<ExplicitCastExpr>(Name.Body->parent(*E)))
        E = &Name.Body->wrapped(*cast<Expr>(Name.Body->parent(*E)));
      const Stmt *User = Name.Body->parent(*E);
      const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
      if (!Binary)
        return E->getType()->isBooleanType() || isa_and_nonnull<IfStmt>(User);
      if (Binary->isComparisonOp())
        return constantValue(*Binary->getLHS(), Code.Context) == 0 ||
               constantValue(*Binary->getRHS(), Code.Context) == 0;
      return E->getType()->isBooleanType() ||
             (Binary->isAssignmentOp() && Binary->getLHS() == E &&
              anyStatement(Binary, isDivision));
    });
  }

  const CallExpr *from(const Expr &Value, const FunctionBody &Body) {
    const Expr &Whole = Body.wrapped(Value);
    const Stmt *User = Body.parent(Whole);
    if (!User)
      return from(initializedField(Whole, Body.function()));
    if (isa<ExplicitCastExpr, ConditionalOperator>(User))
      return from(*cast<Expr>(User), Body);
    if (const auto *Binary = dyn_cast<BinaryOperator>(User)) {
      if (Binary->getType()->isPointerType())
        return nullptr;
      if (Binary->isAdditiveOp())
        return from(*Binary, Body);
      return Binary->getRHS() == &Whole && (Binary->getOpcode() == BO_Assign ||
                                            Binary->getOpcode() == BO_AddAssign)
                 ? from(namedDecl(*Binary->getLHS()))
                 : nullptr;
    }
    if (const auto *List = dyn_cast<InitListExpr>(User)) {
      if (const RecordDecl *Class = List->getType()->getAsRecordDecl())
        for (const auto &[Field, Item] :
             llvm::zip(Class->fields(), List->inits()))
          if (Item == &Whole)
            return from(Field);
      return nullptr;
    }
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(User)) {
      const FunctionDecl *Callee =
          definitionOf(*Construction->getConstructor());
      if (Callee)
        for (const auto &[Parameter, Argument] :
             llvm::zip(Callee->parameters(), Construction->arguments()))
          if (Argument == &Whole)
            return from(Parameter);
      return nullptr;
    }
    if (const auto *Call = dyn_cast<CallExpr>(User))
      return fromArgument(*Call, Whole);
    if (isa<UnaryOperator>(User) && addressedBy(*cast<Expr>(User)))
      return from(uploadedTo(*cast<Expr>(User), Body));
    return from(Body.initializedBy(Whole));
  }

private:
  static bool isDivision(const Stmt &S) {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    return Binary &&
           llvm::is_contained({BO_Div, BO_DivAssign, BO_Shr, BO_ShrAssign},
                              Binary->getOpcode());
  }

  static const ValueDecl *initializedField(const Expr &Value,
                                           const FunctionDecl &Function) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        if (Initializer->getInit() == &Value)
          return Initializer->getMember();
    return nullptr;
  }

  static const ValueDecl *uploadedTo(const Expr &Address,
                                     const FunctionBody &Body) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Body.user(Address));
    return Call && calleeName(*Call).starts_with("cudaMemcpyToSymbol")
               ? namedDecl(*Call->getArg(0))
               : nullptr;
  }

  const CallExpr *from(const ValueDecl *Holder) {
    if (!Holder || !Visited.insert(Holder).second || isHandled(*Holder))
      return nullptr;
    for (const auto &[Name, Body] : Code.usesOf(*Holder))
      if (const CallExpr *Fetch = from(*Name, *Body))
        return Fetch;
    return nullptr;
  }

  const CallExpr *fromArgument(const CallExpr &Call, const Expr &Argument) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee)
      return nullptr;
    const unsigned Index = positionOf(Call, Argument);
    if (llvm::is_contained({"tex1Dfetch", "tex1D", "tex2D"}, nameOf(*Callee)) &&
        isCudaFunction(*Callee))
      return Index == 1 && mayFetchFromBind(Call) ? &Call : nullptr;
    const FunctionDecl *Definition = definitionOf(*Callee);
    return Definition ? from(parameterFor(Call, *Definition, Index)) : nullptr;
  }

  bool mayFetchFromBind(const CallExpr &Fetch) const {
    const auto IsGlobal = [](const ValueDecl *D) {
      return isa_and_nonnull<VarDecl>(D) &&
             cast<VarDecl>(D)->hasGlobalStorage() &&
             D->getType()->isRecordType();
    };
    const ValueDecl *Texture =
        namedDecl(*Fetch.getArg(0)->IgnoreUnlessSpelledInSource());
    return !IsGlobal(Texture) || !IsGlobal(Use.texture()) ||
           Texture == Use.texture();
  }

  const Bind &Use;
  Program &Code;
  llvm::DenseSet<const ValueDecl *> Visited;
};

/// The variables that receive the offset, here or in the callers.
void collectHolders(const Expr &Offset, bool IsAddress,
                    const FunctionBody &Body, Program &Code,
                    llvm::SetVector<const ValueDecl *> &Holders) {
  const Expr *Target = IsAddress ? addressedBy(Offset) : &Offset;
  const ValueDecl *Named = namedDecl(Target ? *Target : Offset);
  if (!Named || !Holders.insert(Named))
    return;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Named);
  if (!Parameter || (Target && !Parameter->getType()->isReferenceType()))
    return;
  for (const auto &[Call, Caller] :
       Code.callsMatching([&](const FunctionDecl &Callee) {
         return declaresSameEntity(&Callee, &Body.function());
       }))
    for (unsigned Index = 0; Index < Call->getNumArgs(); ++Index)
      if (parameterFor(*Call, Body.function(), Index) == Parameter)
        collectHolders(*Call->getArg(Index), !Target, *Caller, Code, Holders);
}

} // namespace

void findByteIndex(const Bind &Use, Unit &Code) {
  const ASTContext &Context = Code.Context;
  llvm::SetVector<const ValueDecl *> Holders;
  collectHolders(Use.offset(), /*IsAddress=*/true, *Use.Body, Code, Holders);
  // `*offset /= 4` and `if (*offset)` are beyond isHandled.
  if (llvm::any_of(Holders, [&](const ValueDecl *Holder) {
        return Holder->getType()->isPointerType()
                   ? Code.usesOf(*Holder).size() > 1
                   : IndexSearch(Use, Code).isHandled(*Holder);
      }))
    return;

  for (const ValueDecl *Holder : Holders)
    for (const auto &[Name, Body] : Code.usesOf(*Holder)) {
      if (Body == Use.Body && Body->precedes(*Name, *Use.Call) &&
          !Body->shareLoop(*Name, *Use.Call))
        continue;
      const CallExpr *Fetch = IndexSearch(Use, Code).from(*Name, *Body);
      const QualType Texel =
          Fetch && Use.Texel.isNull() ? Fetch->getType() : Use.Texel;
      if (!Fetch || sizeInBytes(Texel, Context) <= 1)
        continue;
      Draft Found(Code, ByteIndex, Name->getExprLoc(), Holder->getName());
      Found.note(Use.offset().getBeginLoc(), "it is received here");
      if (!Body->contains(*Fetch, *Name))
        Found.note(Fetch->getExprLoc(), "it reaches this fetch");
      Found.suggest(Name->getExprLoc(), "divide it by the size of a texel");
      // `sizeof` must not make a signed index unsigned.
      const bool IsCast = isa_and_nonnull<CStyleCastExpr>(Body->user(*Name));
      if (IsCast)
        Found.Repair.insertBefore(Name->getSourceRange(), "(");
      Found.Repair.insertAfter(Name->getSourceRange(),
                               " / sizeof(" + spellType(Texel, Context) + ")" +
                                   (IsCast ? ")" : ""));
      if (Body->mayChange(*Name))
        Found.Repair.abandon();
      Code.report(std::move(Found));
    }
}

} // namespace clang::tidy::cuda
