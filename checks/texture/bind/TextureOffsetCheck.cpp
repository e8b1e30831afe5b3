#include "checks/texture/bind/TextureOffsetCheck.h"
#include "checks/analysis/Variables.h"
#include "checks/support/MainSource.h"
#include "checks/texture/bind/Allocation.h"
#include "checks/texture/bind/Displacement.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

using namespace analysis;

namespace {

constexpr unsigned DefaultAlignment = 512;

std::string sizeofTexel(QualType Texel, const ASTContext &Context) {
  return "sizeof(" +
         Texel.getUnqualifiedType().getAsString(Context.getPrintingPolicy()) +
         ")";
}

bool hasNullOffset(const Bind &Use, ASTContext &Context) {
  return resolved(Use.offset(), *Use.Body)
      .isNullPointerConstant(Context, Expr::NPC_ValueDependentIsNotNull);
}

/// A name for the offset that the file does not use yet.
std::string offsetName(const Bind &Use, llvm::StringSet<> &Taken) {
  const ASTContext &Context = Use.Body->function().getASTContext();
  const std::string Stem =
      (Use.texture() ? nameOf(*Use.texture()) : "texture").str() + "Offset";
  std::string Name = Stem;
  for (unsigned Number = 2; Context.Idents.find(Name) != Context.Idents.end() ||
                            !Taken.insert(Name).second;
       ++Number)
    Name = Stem + std::to_string(Number);
  return Name;
}

Finding describeNullOffset(const Bind &Use, const Expr &Step, StringRef Name,
                           unsigned Alignment, Program &Code) {
  const SourceManager &SM = Code.context().getSourceManager();
  Finding Found(Use.offset().getBeginLoc(),
                "the offset is null, so this bind fails unless its interior "
                "pointer is a multiple of " +
                    Twine(Alignment) + " bytes",
                Code.context());
  if (!Use.Body->contains(*Use.Call, Step))
    Found.note(Step.getExprLoc(), "the pointer moves into its buffer here");
  Found.suggest(Use.offset().getBeginLoc(),
                "receive the offset, divide it by the size of a texel, and add "
                "it to the index of each fetch");

  const Stmt *Statement = Use.Call;
  for (const Stmt *Outer = Use.Body->parent(*Statement);
       Outer && (!isa<CompoundStmt>(Outer) || Outer->getBeginLoc().isMacroID());
       Outer = Use.Body->parent(*Outer))
    Statement = Outer;
  const SourceLocation Start = SM.getExpansionLoc(Statement->getBeginLoc());
  // With no initializer, a `goto` may still jump past it.
  Found.Repair.insertBefore(Start,
                            "size_t " + Name + ";" +
                                Code.tokensOf(SM.getFileID(Start)).newline() +
                                Lexer::getIndentationForLine(Start, SM));
  Found.Repair.replace(Use.offset().getSourceRange(), "&" + Name);
  if (!Use.isEditable() ||
      !Use.Body->contains(*Use.Body->function().getBody(), *Use.Call) ||
      Statement == Use.Body->function().getBody())
    Found.Repair.abandon();
  return Found;
}

/// Whether this use gives the variable a new value without reading the old.
bool overwrites(const Expr &Use, const FunctionBody &Body,
                ArrayRef<Bind> Binds) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Body.user(Use));
  return (Binary && Binary->getOpcode() == BO_Assign && mayChange(Use, Body)) ||
         llvm::any_of(Binds, [&](const Bind &Other) {
           return addressedBy(Other.offset()) == &Use;
         });
}

bool isDiscarded(const Expr &Use, const FunctionBody &Body) {
  const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(Body.user(Use));
  return Cast && Cast->getType()->isVoidType();
}

/// Whether the function spells the name where the AST has no use of it: in an
/// inactive branch, or in an `assert` that is switched off.
bool hasHiddenUse(const VarDecl &Offset, const Bind &Use, Program &Code) {
  const SourceManager &SM = Code.context().getSourceManager();
  llvm::DenseSet<unsigned> Known;
  for (const Expr *Name : Use.Body->uses(Offset))
    Known.insert(SM.getFileOffset(SM.getFileLoc(Name->getExprLoc())));
  const auto [ID, Begin] =
      SM.getDecomposedLoc(SM.getFileLoc(Use.Call->getRParenLoc()));
  const unsigned End =
      SM.getFileOffset(SM.getFileLoc(Use.Body->function().getEndLoc()));
  const TokenizedFile &File = Code.tokensOf(ID);
  for (size_t I = File.indexAt(Begin);
       I < File.tokens().size() && File[I].Offset < End; ++I)
    if (File[I].Text == Offset.getName() && !Known.contains(File[I].Offset) &&
        File[I - 1].Kind != tok::period && File[I - 1].Kind != tok::arrow &&
        !File.branches()[File[I].Branch].IsDead)
      return true;
  return false;
}

bool isNeverRead(const VarDecl &Offset, const Bind &Use, ArrayRef<Bind> Binds,
                 Program &Code) {
  const FunctionBody &Body = *Use.Body;
  if (Offset.getType()->isReferenceType() || hasHiddenUse(Offset, Use, Code) ||
      (!Offset.hasLocalStorage() && Offset.isExternallyVisible()))
    return false;
  if (!Offset.hasLocalStorage())
    return isInMainSource(Offset.getLocation(),
                          Code.context().getSourceManager()) &&
           Code.inactiveSpellings(Offset.getName()).empty() &&
           llvm::all_of(Code.usesOf(Offset), [&](const Site<Expr> &Other) {
             return overwrites(*Other.At, *Other.Body, Binds);
           });

  const auto Reads = [&](const Expr *Other) {
    return !overwrites(*Other, Body, Binds) && !isDiscarded(*Other, Body);
  };
  // An earlier use may read it in the next iteration, or through an address.
  for (const Expr *Other : Body.uses(Offset))
    if (Body.precedes(*Other, *Use.Call) && Reads(Other) &&
        (shareLoop(*Other, *Use.Call, Body) || mayChange(*Other, Body)))
      return false;
  const Expr *Replaced = nullptr;
  for (const Expr *Other : Body.uses(Offset)) {
    if (!Body.precedes(*Use.Call, *Other) || Body.contains(*Use.Call, *Other))
      continue;
    if (Reads(Other) && !(Replaced && dominates(*Use.Call, *Replaced, Body) &&
                          dominates(*Replaced, *Other, Body) &&
                          !Body.contains(*Body.user(*Replaced), *Other)))
      return false;
    if (overwrites(*Other, Body, Binds))
      Replaced = Other;
  }
  return true;
}

void findUnreadOffset(const Bind &Use, ArrayRef<Bind> Binds, Program &Code,
                      ProgramCheck &Check) {
  const Expr *Target = addressedBy(Use.offset());
  const auto *Offset =
      Target ? dyn_cast_or_null<VarDecl>(namedDecl(*Target)) : nullptr;
  const bool IsAskedForLater = llvm::any_of(Binds, [&](const Bind &Other) {
    return Other.Kind == Bind::OffsetQuery &&
           (Other.texture() == Use.texture() || Other.Texel.isNull() ||
            Use.Texel.isNull());
  });
  if (!Offset || IsAskedForLater || !isNeverRead(*Offset, Use, Binds, Code))
    return;
  // The offset of a whole allocation is 0.
  if (const auto Source = findAllocation(Use, Code);
      Source && Source->IsAligned)
    return;

  Finding Found(Use.offset().getBeginLoc(),
                "'" + Offset->getName() +
                    "' receives the bind's offset and is never read; with an "
                    "unaligned pointer, each fetch reads the wrong texel",
                Code.context());
  Found.IsInTemplate = Use.isInTemplate();
  Found.suggest(Use.offset().getBeginLoc(),
                "add the offset to each fetch, or pass null so that such a "
                "bind fails");
  const LangOptions &Language = Code.context().getLangOpts();
  Found.Repair.replace(Use.offset().getSourceRange(),
                       Language.CPlusPlus11 ? "nullptr" : "NULL");
  if (!Use.isEditable())
    Found.Repair.abandon();
  Check.report(std::move(Found));
}

/// Follows a byte offset through sums, variables and calls to a fetch's index.
class IndexSearch {
public:
  IndexSearch(const Bind &Use, Program &Code) : Use(Use), Code(Code) {}

  /// Whether the variable is scaled in place, or required to be zero.
  bool isHandled(const ValueDecl &Holder) {
    return llvm::any_of(Code.usesOf(Holder), [&](const Site<Expr> &Name) {
      const Expr *E = &Name.Body->wrapped(*Name.At);
      while (isa_and_nonnull<ExplicitCastExpr>(Name.Body->parent(*E)))
        E = &Name.Body->wrapped(*cast<Expr>(Name.Body->parent(*E)));
      const Stmt *User = Name.Body->parent(*E);
      const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
      if (!Binary)
        return E->getType()->isBooleanType() || isa_and_nonnull<IfStmt>(User);
      if (Binary->isComparisonOp())
        return constantValue(*Binary->getLHS(), Code.context()) == 0 ||
               constantValue(*Binary->getRHS(), Code.context()) == 0;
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
          Construction->getConstructor()->getDefinition();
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
    return Call && Call->getDirectCallee() &&
                   nameOf(*Call->getDirectCallee())
                       .starts_with("cudaMemcpyToSymbol")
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
    const unsigned Index =
        llvm::find(Call.arguments(), &Argument) - Call.arguments().begin();
    if (llvm::is_contained({"tex1Dfetch", "tex1D", "tex2D"}, nameOf(*Callee)) &&
        isCudaFunction(*Callee))
      return Index == 1 && mayFetchFromBind(Call) ? &Call : nullptr;
    const FunctionDecl *Definition = nullptr;
    return Callee->getBody(Definition)
               ? from(parameterFor(Call, *Definition, Index))
               : nullptr;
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

void findByteIndex(const Bind &Use, Program &Code, ProgramCheck &Check) {
  const ASTContext &Context = Code.context();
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
          !shareLoop(*Name, *Use.Call, *Body))
        continue;
      const CallExpr *Fetch = IndexSearch(Use, Code).from(*Name, *Body);
      const QualType Texel =
          Fetch && Use.Texel.isNull() ? Fetch->getType() : Use.Texel;
      if (!Fetch || sizeInBytes(Texel, Context) <= 1)
        continue;
      Finding Found(Name->getExprLoc(),
                    "'" + Holder->getName() +
                        "' is an offset in bytes, but is used as an index of "
                        "texels",
                    Context);
      Found.note(Use.offset().getBeginLoc(), "it is received here");
      if (!Body->contains(*Fetch, *Name))
        Found.note(Fetch->getExprLoc(), "it reaches this fetch");
      Found.suggest(Name->getExprLoc(), "divide it by the size of a texel");
      // `sizeof` must not make a signed index unsigned.
      const bool IsCast = isa_and_nonnull<CStyleCastExpr>(Body->user(*Name));
      if (IsCast)
        Found.Repair.insertBefore(Name->getSourceRange(), "(");
      Found.Repair.insertAfter(Name->getSourceRange(),
                               " / " + sizeofTexel(Texel, Context) +
                                   (IsCast ? ")" : ""));
      if (mayChange(*Name, *Body))
        Found.Repair.abandon();
      Check.report(std::move(Found));
    }
}

} // namespace

TextureOffsetCheck::TextureOffsetCheck(StringRef Name,
                                       ClangTidyContext *Context)
    : ProgramCheck(Name, Context),
      TextureAlignment(Options.get("TextureAlignment", DefaultAlignment)) {
  if (llvm::has_single_bit(TextureAlignment))
    return;
  configurationDiag("%0.TextureAlignment must be a power of two; using %1")
      << Name << DefaultAlignment;
  TextureAlignment = DefaultAlignment;
}

void TextureOffsetCheck::analyze(Program &Code) {
  const std::vector<Bind> Binds = findBinds(Code);
  llvm::DenseSet<SourceLocation> Reported;
  llvm::StringSet<> Taken;
  for (const Bind &Use : Binds) {
    // Sizes and constants are known only in an instantiation.
    const bool IsConcrete = !Use.isInTemplate();
    if (!hasNullOffset(Use, Code.context())) {
      if (Use.Kind != Bind::OffsetQuery)
        findUnreadOffset(Use, Binds, Code, *this);
      if (IsConcrete)
        findByteIndex(Use, Code, *this);
    } else if (IsConcrete && Use.Kind != Bind::OffsetQuery) {
      const Expr *Step = findUnalignedStep(Use, TextureAlignment, Code);
      if (Step && Reported.insert(Use.Call->getRParenLoc()).second)
        report(describeNullOffset(Use, *Step, offsetName(Use, Taken),
                                  TextureAlignment, Code));
    }
  }
}

} // namespace clang::tidy::cuda
