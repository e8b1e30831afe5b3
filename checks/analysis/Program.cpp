#include "checks/analysis/Program.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace clang::tidy::cuda::analysis {
namespace {

class AddressFinder : public DynamicRecursiveASTVisitor {
public:
  explicit AddressFinder(llvm::DenseSet<const FunctionDecl *> &Found)
      : Found(Found) {}

  bool TraverseDecl(Decl *D) override {
    return !D ||
           D->getASTContext().getSourceManager().isInSystemHeader(
               D->getLocation()) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitExpr(Expr *E) override {
    if (const auto *Call = dyn_cast<CallExpr>(E))
      Callees.insert(Call->getCallee()->IgnoreParenImpCasts());
    else if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
      add(*E, *Reference->getDecl());
    else if (const auto *Overloads = dyn_cast<OverloadExpr>(E))
      for (const NamedDecl *D : Overloads->decls())
        add(*E, *D->getUnderlyingDecl());
    return true;
  }

private:
  void add(const Expr &E, const NamedDecl &D) {
    if (D.getAsFunction() && !Callees.contains(&E))
      Found.insert(asWritten(*D.getAsFunction()));
  }

  llvm::DenseSet<const FunctionDecl *> &Found;
  llvm::DenseSet<const Expr *> Callees;
};

} // namespace

FunctionBody::FunctionBody(const FunctionDecl &Definition)
    : Function(Definition) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      index(Initializer->getInit());
  index(Definition.getBody());
}

void FunctionBody::index(const Stmt *Root) {
  forEachStatement(Root, [&](const Stmt &S) {
    Places[&S].Order = Statements.size();
    Statements.push_back(&S);
    for (const Stmt *Child : S.children())
      if (Child)
        Places[Child].Parent = &S;
    if (isa<DeclRefExpr, MemberExpr>(S))
      if (const ValueDecl *Named = namedDecl(cast<Expr>(S)))
        Uses[Named].push_back(cast<Expr>(&S));
  });
}

const Expr &FunctionBody::wrapped(const Expr &E) const {
  const Expr *Outer = &E;
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr,
                         MaterializeTemporaryExpr, CXXBindTemporaryExpr>(
      parent(*Outer)))
    Outer = cast<Expr>(parent(*Outer));
  return *Outer;
}

const VarDecl *FunctionBody::initializedBy(const Expr &E) const {
  const Expr &Whole = wrapped(E);
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(parent(Whole)))
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && Variable->getInit() == &Whole)
        return Variable;
  return nullptr;
}

bool FunctionBody::contains(const Stmt &Outer, const Stmt &Inner) const {
  for (const Stmt *S = &Inner; S; S = parent(*S))
    if (S == &Outer)
      return true;
  return false;
}

ArrayRef<const Expr *> FunctionBody::uses(const ValueDecl &D) const {
  const auto Found = Uses.find(D.getCanonicalDecl());
  return Found == Uses.end() ? ArrayRef<const Expr *>() : Found->second;
}

const FunctionBody &Program::bodyOf(const FunctionDecl &Definition) {
  return Bodies.try_emplace(&Definition, Definition).first->second;
}

std::vector<Site<CallExpr>>
Program::callsMatching(llvm::function_ref<bool(const FunctionDecl &)> Matches) {
  std::vector<Site<CallExpr>> Calls;
  for (const FunctionDecl *Function : Functions) {
    const auto Visit = [&](const Stmt &S) {
      const auto *Call = dyn_cast<CallExpr>(&S);
      if (Call && llvm::any_of(possibleCallees(*Call, Context),
                               [&](const FunctionDecl *Callee) {
                                 return Matches(*Callee);
                               }))
        Calls.push_back({Call, &bodyOf(*Function)});
    };
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        forEachStatement(Initializer->getInit(), Visit);
    forEachStatement(Function->getBody(), Visit);
  }
  return Calls;
}

std::vector<Site<CallExpr>> Program::callsTo(const FunctionDecl &Function) {
  const FunctionDecl *Wanted = asWritten(Function);
  std::vector<Site<CallExpr>> Calls =
      callsMatching([&](const FunctionDecl &Callee) {
        return Callee.getDeclName() == Wanted->getDeclName() &&
               asWritten(Callee) == Wanted;
      });
  llvm::DenseSet<SourceLocation> Seen;
  llvm::erase_if(Calls, [&](const Site<CallExpr> &Call) {
    return !Seen.insert(Call.At->getRParenLoc()).second;
  });
  return Calls;
}

bool Program::isAddressTaken(const FunctionDecl &Function) {
  if (!AddressTaken)
    AddressFinder(AddressTaken.emplace()).TraverseAST(Context);
  return AddressTaken->contains(asWritten(Function));
}

std::vector<Site<Expr>> Program::usesOf(const ValueDecl &D) {
  std::vector<Site<Expr>> Found;
  const auto Search = [&](const FunctionDecl &Function) {
    const FunctionBody &Body = bodyOf(Function);
    for (const Expr *Use : Body.uses(D))
      Found.push_back({Use, &Body});
  };
  if (const auto *Owner =
          dyn_cast_or_null<FunctionDecl>(D.getParentFunctionOrMethod()))
    Search(*Owner);
  else
    for (const FunctionDecl *Function : Functions)
      Search(*Function);
  return Found;
}

const TokenizedFile &Program::tokensOf(FileID File) {
  return Files.try_emplace(File, Context.getSourceManager().getBufferData(File))
      .first->second;
}

std::vector<InactiveToken> Program::inactiveSpellings(StringRef Name,
                                                      SourceRange Range) {
  const SourceManager &SM = Context.getSourceManager();
  const CharSourceRange Wanted =
      Range.isValid() ? SM.getExpansionRange(Range) : CharSourceRange();
  std::vector<InactiveToken> Found;
  for (const SourceRange Branch : Skipped) {
    const auto [ID, Begin] = SM.getDecomposedLoc(Branch.getBegin());
    const unsigned End = SM.getFileOffset(Branch.getEnd());
    if (Range.isValid() ? ID != SM.getFileID(Wanted.getBegin())
                        : SM.isInSystemHeader(Branch.getBegin()))
      continue;
    if (Name.empty() || !SM.getBufferData(ID).slice(Begin, End).contains(Name))
      continue;
    const TokenizedFile &File = tokensOf(ID);
    // A header that is included again skips all that its guard encloses.
    const size_t First = File.indexAt(Begin);
    if (File[First + 1].Text == "ifndef" && File[First + 4].Text == "define" &&
        File[First + 2].Text == File[First + 5].Text)
      continue;
    for (size_t I = First; I < File.tokens().size() && File[I].Offset < End;
         ++I)
      if (File[I].Text == Name && !File.branches()[File[I].Branch].IsDead &&
          (Range.isInvalid() ||
           (File[I].Offset >= SM.getFileOffset(Wanted.getBegin()) &&
            File[I].Offset <= SM.getFileOffset(Wanted.getEnd()))))
        Found.push_back({&File, I});
  }
  return Found;
}

} // namespace clang::tidy::cuda::analysis
