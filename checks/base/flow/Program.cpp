#include "checks/base/flow/Program.h"
#include "checks/base/flow/Ranges.h"
#include "checks/base/flow/trace/Traces.h"
#include "checks/base/frontend/SharedPreamble.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {

Program::Program(ASTContext &Context, const Preprocessor &PP, ParseNotes Notes,
                 bool ChecksLibraries)
    : Context(Context), SM(Context.getSourceManager()), PP(PP),
      Notes(std::move(Notes)),
      Places(Context.getSourceManager(), Context.getLangOpts()),
      ChecksLibraries(ChecksLibraries),
      Declarations(parsedDeclarations(Context)) {
  llvm::erase_if(Declarations, [&](const Decl *D) { return !isChecked(*D); });
}

bool Program::isChecked(const Decl &Declared) const {
  return ChecksLibraries || isProjectCode(Declared.getLocation(), SM);
}

Search Program::search() const {
  Search Result(Context);
  Result.Enters = [this](const Decl &Declared) { return isChecked(Declared); };
  return Result;
}

void Program::index() {
  if (std::exchange(IsIndexed, true))
    return;
  Search Walk = search();
  Walk.VisitsImplicitCode = true;
  llvm::SetVector<const FunctionDecl *> Found;
  Walk.on<FunctionDecl>([&](const FunctionDecl &Function) {
    // A lambda's body is a part of the function around it.
    const bool IsNested = isLambdaCallOperator(&Function) &&
                          !Function.isFunctionTemplateSpecialization() &&
                          Function.getParentFunctionOrMethod();
    if (Function.doesThisDeclarationHaveABody() && Function.getBody() &&
        !Function.isImplicit() && !Function.isInvalidDecl() && !IsNested &&
        !isInRuntime(Function))
      Found.insert(&Function);
  });
  const auto NoteName = [&](const Expr &Name, const NamedDecl &Named) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Walk.Around.user());
    if (Named.getAsFunction() &&
        !(Call && Call->getCallee()->IgnoreParenImpCasts() == &Name))
      AddressTaken.insert(asWritten(*Named.getAsFunction()));
  };
  Walk.on<DeclRefExpr>(
      [&](const DeclRefExpr &Name) { NoteName(Name, *Name.getDecl()); });
  Walk.on<OverloadExpr>([&](const OverloadExpr &Name) {
    for (const NamedDecl *Candidate : Name.decls())
      NoteName(Name, *Candidate->getUnderlyingDecl());
  });
  Walk.run(Declarations);

  for (const bool Instantiated : {false, true})
    for (const FunctionDecl *Function : Found)
      if (Function->isTemplateInstantiation() == Instantiated)
        Functions.push_back(Function);
  for (const FunctionDecl *Function : Functions)
    forEachStatement(*Function, [&](const Stmt &S) {
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        Calls.push_back({Call, Function, possibleCallees(*Call, Context)});
    });
  for (const auto &[Index, One] : llvm::enumerate(Calls))
    for (const FunctionDecl *Callee : One.Callees)
      CallsByCallee[asWritten(*Callee)].push_back(Index);
}

ArrayRef<const FunctionDecl *> Program::functions() {
  index();
  return Functions;
}

const FunctionBody &Program::bodyOf(const FunctionDecl &Definition) {
  return Bodies.try_emplace(&Definition, Definition).first->second;
}

std::vector<Occurrence<CallExpr>>
Program::callsMatching(llvm::function_ref<bool(const FunctionDecl &)> Matches) {
  index();
  std::vector<Occurrence<CallExpr>> Found;
  for (const auto &[Call, Caller, Callees] : Calls)
    if (llvm::any_of(llvm::make_pointee_range(Callees), Matches))
      Found.push_back({Call, &bodyOf(*Caller)});
  return Found;
}

ArrayRef<Occurrence<CallExpr>>
Program::callsOfKind(bool Matches(const FunctionDecl &)) {
  const auto [Entry, IsNew] = CallsByKind.try_emplace(Matches);
  if (IsNew)
    Entry->second = callsMatching(Matches);
  return Entry->second;
}

std::vector<Occurrence<CallExpr>>
Program::callsTo(const FunctionDecl &Function) {
  index();
  std::vector<Occurrence<CallExpr>> Found;
  llvm::DenseSet<SourceLocation> Seen;
  for (const unsigned Index : CallsByCallee.lookup(asWritten(Function)))
    if (Seen.insert(Calls[Index].Call->getRParenLoc()).second)
      Found.push_back({Calls[Index].Call, &bodyOf(*Calls[Index].Caller)});
  return Found;
}

std::vector<Occurrence<CallExpr>>
Program::directCallsTo(const FunctionDecl &Function) {
  index();
  std::vector<Occurrence<CallExpr>> Found;
  if (const auto Indices = CallsByCallee.find(asWritten(Function));
      Indices != CallsByCallee.end())
    for (const unsigned Index : Indices->second)
      if (const IndexedCall &One = Calls[Index];
          !One.Caller->isDependentContext() &&
          declaresSameEntity(One.Call->getDirectCallee(), &Function))
        Found.push_back({One.Call, &bodyOf(*One.Caller)});
  return Found;
}

bool Program::isCalledOnDevice(const FunctionDecl &Function) {
  index();
  const auto Indices = CallsByCallee.find(asWritten(Function));
  return Indices != CallsByCallee.end() &&
         llvm::any_of(Indices->second, [&](unsigned Index) {
           return mayRunOnDevice(*Calls[Index].Caller);
         });
}

std::vector<const FunctionDecl *> Program::sampleOfFunctions() {
  constexpr size_t MostInstances = 4;
  llvm::MapVector<const FunctionDecl *, std::vector<const FunctionDecl *>>
      Families;
  for (const FunctionDecl *Function : functions()) {
    auto &Family = Families[asWritten(*Function)];
    if (!Family.empty() && Family.back()->isDependentContext())
      Family.pop_back();
    if (Family.size() < MostInstances)
      Family.push_back(Function);
  }
  std::vector<const FunctionDecl *> Sample;
  for (const auto &[Written, Family] : Families)
    llvm::append_range(Sample, Family);
  return Sample;
}

bool Program::isAddressTaken(const FunctionDecl &Function) {
  index();
  return AddressTaken.contains(asWritten(Function));
}

std::vector<Occurrence<Expr>> Program::usesOf(const ValueDecl &D) {
  std::vector<Occurrence<Expr>> Found;
  const auto *Holder =
      dyn_cast_or_null<FunctionDecl>(D.getParentFunctionOrMethod());
  for (const FunctionDecl *Function : Holder ? ArrayRef(Holder) : functions())
    for (const Expr *Use : bodyOf(*Function).uses(D))
      Found.push_back({Use, &bodyOf(*Function)});
  return Found;
}

Ranges &Program::ranges() {
  if (!KnownRanges)
    KnownRanges = std::make_shared<Ranges>(*this);
  return *KnownRanges;
}

Traces &Program::traces() {
  if (!KnownTraces)
    KnownTraces = std::make_shared<Traces>(*this);
  return *KnownTraces;
}

} // namespace clang::tidy::cuda
