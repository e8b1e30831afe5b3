// cuda-non-deducible-template-parameter: function templates that no call can
// select.

#include "checks/base/frontend/SharedVariables.h"
#include "checks/base/source/Paths.h"
#include "checks/memory/non-deducible/Suspect.h"
#include "clang/AST/ASTLambda.h"

namespace clang::tidy::cuda {

/// Tokens count too: the AST lacks inactive branches and dropped macro
/// arguments, such as that of a disabled `assert`.
bool isMentioned(const FunctionTemplateDecl &Template, unsigned Position,
                 Program &Code) {
  return llvm::any_of(declarationsOf(Template), [&](const auto *Declaration) {
    const NamedDecl *Parameter =
        Declaration->getTemplateParameters()->getParam(Position);
    const StringRef Name = nameOf(*Parameter);
    if (Name.empty() || Parameter->isReferenced())
      return !Name.empty();
    if (Parameter->getLocation().isMacroID())
      return isa<TemplateTemplateParmDecl>(Parameter);
    return Code.spellings(Name,
                          {Parameter->getLocation(), Declaration->getEndLoc()})
               .size() > 1;
  });
}

namespace {

constexpr Violation NeverGiven{
    "never-given", "no call can select '{0}': its template parameter {1} "
                   "cannot be deduced, and is never given"},
    InConstructor{"constructor",
                  "no call can select '{0}': its template parameter {1} cannot "
                  "be deduced, and a constructor cannot be given one"};

/// Whether it looks made for callers that we cannot see to name its arguments:
/// each instance has its own state, or a header offers it with nothing to
/// deduce from.
bool expectsExplicitArguments(const FunctionDecl &Function) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  if (Function.param_empty() && Function.getIdentifier() &&
      !isInMainSource(Function.getLocation(), SM))
    return true;
  return anyStatement(Function.getBody(), [](const Stmt &S) {
    const auto *Declaration = dyn_cast<DeclStmt>(&S);
    return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
             const auto *Variable = dyn_cast<VarDecl>(D);
             return Variable && Variable->isStaticLocal() &&
                    !Variable->getType().isConstQualified() &&
                    !isShared(*Variable);
           });
  });
}

std::optional<Suspect> suspect(const FunctionDecl &Function, Program &Code) {
  const FunctionTemplateDecl *Template =
      Function.getDescribedFunctionTemplate();
  if (!Template || Template->getInstantiatedFromMemberTemplate() ||
      isLambdaCallOperator(&Function) ||
      anyStatement(Function.getBody(),
                   [](const Stmt &S) { return isa<RecoveryExpr>(S); }))
    return std::nullopt;
  Suspect Result{Template, undeducibleParameters(*Template)};
  // No syntax gives a constructor its template arguments.
  if (!isa<CXXConstructorDecl>(Function)) {
    // A caller that gives a needed parameter gives those before it too.
    const auto LastNeeded =
        llvm::find_if(llvm::reverse(Result.Parameters), [&](unsigned Position) {
          return isMentioned(*Template, Position, Code);
        });
    Result.Parameters.erase(Result.Parameters.begin(), LastNeeded.base());
  }
  if (Result.Parameters.empty() || expectsExplicitArguments(Function))
    return std::nullopt;
  return Result;
}

bool isGivenArguments(Cursor Name) { return (Name + 1).is(tok::less); }

/// Whether text that the AST lacks may give it arguments: an inactive branch,
/// or a statement that clang dropped after an error.
bool isSuppliedUnseen(StringRef Name, Unit &Code) {
  return llvm::any_of(Code.inactiveSpellings(Name), isGivenArguments) ||
         (Code.Notes.HasErrors &&
          llvm::any_of(Code.text().files(), [&](const TokenizedFile *File) {
            return llvm::any_of(File->spellings(Name), isGivenArguments);
          }));
}

/// A generic overload matches `T *` exactly, and so beats one for `const T *`.
void noteCallsThatStay(const FunctionDecl &Dead, const FunctionDecl &Winner,
                       Program &Code, Draft &Found) {
  llvm::DenseSet<SourceLocation> Noted;
  for (const auto &[Call, Body] :
       Code.callsMatching([&](const FunctionDecl &Callee) {
         return asWritten(Callee) == asWritten(Winner);
       }))
    for (unsigned Index = 0; Index < Call->getNumArgs(); ++Index) {
      const ParmVarDecl *Ours = parameterFor(*Call, Dead, Index),
                        *Theirs =
                            parameterFor(*Call, *asWritten(Winner), Index);
      const QualType Given = Call->getArg(Index)->getType();
      if (!Ours || !Theirs || !Ours->getType()->isPointerType() ||
          !Given->isPointerType() ||
          !Theirs->getType().getNonReferenceType()->isTemplateTypeParmType())
        continue;
      const QualType Wanted = Ours->getType()->getPointeeType();
      if (Wanted.isConstQualified() &&
          !Given->getPointeeType().isConstQualified() &&
          (Wanted->isDependentType() || Code.Context.hasSameUnqualifiedType(
                                            Wanted, Given->getPointeeType())) &&
          Noted.insert(Call->getExprLoc()).second)
        Found.note(Call->getExprLoc(),
                   "this call passes a pointer to non-const, and so misses it "
                   "even after the fix; add an overload for such pointers");
    }
}

Draft describe(const Suspect &Dead, const OverloadIndex &Overloads,
               Program &Code) {
  const FunctionDecl &Function = *Dead.Template->getTemplatedDecl();
  const SourceManager &SM = Code.SM;
  const NamedDecl &Parameter =
      *Dead.Template->getTemplateParameters()->getParam(Dead.Parameters[0]);
  const std::string Which = Parameter.getIdentifier()
                                ? ("'" + Parameter.getName() + "'").str()
                                : std::to_string(Dead.Parameters[0] + 1);
  Draft Found(Code,
              isa<CXXConstructorDecl>(Function) ? InConstructor : NeverGiven,
              Function.getLocation(), Function.getNameAsString(), Which);

  const FunctionDecl *Winner = Overloads.winnerOver(Function);
  if (Winner)
    Found.note(Winner->getLocation(),
               "calls select this overload of '" +
                   (Winner->getDeclContext()->Equals(Function.getDeclContext())
                        ? Winner->getNameAsString()
                        : Winner->getQualifiedNameAsString()) +
                   "' instead");
  if (Winner)
    noteCallsThatStay(Function, *Winner, Code, Found);
  const Expr *Cast = findUncheckedCast(Function);
  if (Cast)
    Found.note(Cast->getBeginLoc(),
               "once selected, it casts its pointer to a wider type with no "
               "alignment test; cufetch::loadBlocked in <cufetch/load.cuh> "
               "has the test");

  const bool AddsDefault = makeSelectable(Dead, Overloads, Code, Found.Repair);
  // Other files may have rivals to what a header declares.
  const bool IsHarmless =
      !Cast && !Overloads.mayAffectCalls(Function) &&
      llvm::all_of(Function.redecls(),
                   [&](const Decl *D) {
                     return isInMainSource(D->getLocation(), SM);
                   }) &&
      Code.inactiveSpellings(nameOf(Function)).empty();
  if (IsHarmless)
    return Found;
  Found.Repair.reselects(nameOf(Function));
  Found.suggest(Parameter.getBeginLoc(),
                Twine(AddsDefault ? "give the parameter a default"
                                  : "remove the parameter") +
                    " to make it selectable; calls may then change meaning");
  return Found;
}

/// What one unit says of a template that it might have reported.
struct Verdict {
  Place Template;
  std::string Name;
  /// How many parameters are given no argument; with none, there is no finding.
  unsigned Missing = 0;
  std::optional<Finding> Found = {};

  CUDA_TIDY_FIELDS(Template, Name, Missing, Found)
};

class NonDeducibleCheck : public ProjectCheck<std::vector<Verdict>> {
  using ProjectCheck::ProjectCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

  std::vector<Verdict> collect(Unit &Code) override {
    std::vector<Suspect> Suspects;
    std::vector<DeclarationName> Names;
    for (const FunctionDecl *Function : Code.functions())
      if (std::optional<Suspect> Found = suspect(*Function, Code)) {
        Suspects.push_back(std::move(*Found));
        Names.push_back(Function->getDeclName());
      }
    if (Suspects.empty())
      return {};

    std::vector<Verdict> Verdicts;
    const OverloadIndex Overloads(Code.Context, Names);
    for (Suspect &Dead : Suspects) {
      const StringRef Name = nameOf(*Dead.Template);
      const SourceLocation Loc = Dead.Template->getLocation();
      llvm::erase_if(Dead.Parameters, [&](unsigned Position) {
        return Overloads.isSupplied(*Dead.Template, Position);
      });
      Verdict &Added =
          Verdicts.emplace_back(Verdict{Code.Places.reported(Loc), Name.str()});
      if (Dead.Parameters.empty() || isSuppliedUnseen(Name, Code) ||
          Code.isSilenced(Loc))
        continue;
      Added.Missing = Dead.Parameters.size();
      Added.Found = describe(Dead, Overloads, Code).finish();
    }
    return Verdicts;
  }

  /// Arguments are given from the first on, so the unit that misses the fewest
  /// knows best.
  std::vector<Finding> decide(std::vector<std::vector<Verdict>> All,
                              Project &Whole) override {
    std::map<std::pair<Place, std::string>, unsigned> Fewest;
    for (const std::vector<Verdict> &Own : All)
      for (const Verdict &One : Own) {
        unsigned &Least =
            Fewest.try_emplace({One.Template, One.Name}, One.Missing)
                .first->second;
        Least = std::min(Least, One.Missing);
      }
    std::vector<Finding> Findings;
    for (std::vector<Verdict> &Own : All)
      for (Verdict &One : Own)
        if (One.Found && One.Missing == Fewest[{One.Template, One.Name}] &&
            !isSuppliedElsewhere(One, Whole))
          Findings.push_back(std::move(*One.Found));
    return mergeFindings(std::move(Findings));
  }

  /// By a file that includes the template's header, and was not parsed.
  static bool isSuppliedElsewhere(const Verdict &One, Project &Whole) {
    return !isSource(One.Template.File) &&
           llvm::any_of(Whole.spellings(One.Name), [&](Cursor Use) {
             return isGivenArguments(Use) &&
                    !Whole.isAnalysed(Use.file().path()) &&
                    Whole.shareUnit(Use.file().path(), One.Template.File);
           });
  }

  void addReach(const std::vector<Verdict> &Own, FileStore &, NameSet &Files,
                NameSet &) override {
    for (const Verdict &One : Own)
      Files.insert(One.Template.File);
  }
};

} // namespace

std::unique_ptr<Check> createNonDeducible(CheckOptions &Options) {
  return std::make_unique<NonDeducibleCheck>(Options);
}

} // namespace clang::tidy::cuda
