#include "checks/base/check/TidyCheck.h"
#include "checks/base/edit/ChangeSet.h"
#include "checks/base/source/Paths.h"

namespace clang::tidy::cuda {
namespace {

/// What all our checks share for one parse.
struct Session {
  Preprocessor &PP;
  std::shared_ptr<ParseNotes> Notes;
  std::optional<Unit> Code = {};
  /// clang-tidy would insert a line once for each warning that carries it.
  std::set<Edit> CarriedLines = {};

  static std::shared_ptr<Session> of(Preprocessor &PP) {
    thread_local std::weak_ptr<Session> Latest;
    std::shared_ptr<Session> Found = Latest.lock();
    if (!Found || &Found->PP != &PP || Found->Code)
      Latest = Found = std::shared_ptr<Session>(new Session{PP, takeNotes(PP)});
    return Found;
  }
};

class TidyCheck : public ClangTidyCheck {
public:
  TidyCheck(const CheckEntry &Entry, ClangTidyContext &Tidy)
      : ClangTidyCheck(Entry.Name, &Tidy), Tidy(Tidy),
        Settings(Entry.Name, Tidy.getOptions()),
        Inner(Entry.Factory(Settings)) {
    for (const std::string &Problem : Settings.Problems)
      configurationDiag("%0") << Problem;
  }

  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    for (const auto &[Name, Value] : Settings.Values)
      Stored[Name] = StringRef(Value);
  }
  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Inner->supports(Language);
  }
  void registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                           Preprocessor *) override {
    Shared = Session::of(*PP);
  }
  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    AST = Result.Context;
  }

  void onEndOfTranslationUnit() override {
    if (!AST || hasStalePreamble(Shared->PP))
      return;
    if (!Shared->Code)
      Shared->Code.emplace(*AST, Shared->PP, *Shared->Notes, Tidy.getOptions(),
                           isInEditor());
    if (isInEditor() && code().Notes.HasErrors && !Inner->toleratesErrors())
      return;
    code().run(*Inner);

    ProjectInput Input;
    Input.Parsed = {code().Record};
    code().Record.Facts.clear();
    IncludeGraph Graph(code().Places.Files);
    if (projectFinder())
      projectFinder()(Input, Graph);
    Project Whole(std::move(Input), code().Places.Files, Graph);
    std::vector<Finding> Findings = Whole.decide(*Inner);
    llvm::erase_if(Findings, [&](const Finding &One) {
      return !isInMain(One.Where) && !Whole.Input.IsEditable(One.Where.File);
    });
    for (Finding &One : Findings)
      withholdFix(One);
    std::vector<std::vector<Edit>> Offers = offer(Findings, Whole.Includes);
    for (const auto &[One, Edits] : llvm::zip(Findings, Offers))
      emit(One, Edits);
  }

private:
  Unit &code() const { return *Shared->Code; }
  bool isInEditor() const { return areDiagsSelfContained(); }
  bool isInMain(const Place &Where) const {
    return Where.File == code().Record.MainFile;
  }

  /// Stock clang-tidy can lose part of a fix that spans files, an editor
  /// changes only the open file, and a header has users that are out of sight.
  bool needsOtherFiles(const Fix &Repair) const {
    if (!isInEditor() && Repair.Basis < FixBasis::WholeSource)
      return false;
    return Repair.Basis == FixBasis::WholeProject ||
           (Repair.Basis != FixBasis::Text &&
            !isSource(code().Record.MainFile)) ||
           llvm::any_of(
               Repair.Edits,
               [&](const Edit &One) { return !isInMain(One.Where); }) ||
           llvm::any_of(Repair.Includes, [&](const IncludeNeed &One) {
             return !isInMain(One.Use);
           });
  }

  /// In an editor the reason goes in the message, as notes are tucked away.
  void withholdFix(Finding &One) const {
    std::string Why;
    if (!One.Repair) {
      if (isInEditor() && llvm::any_of(One.Notes, [&](const Note &Detail) {
            return ownerOf(Detail.Where.File) == Owner::Project &&
                   !llvm::is_contained(
                       llvm::map_range(code().Record.Files,
                                       std::mem_fn(&ParsedFile::Path)),
                       Detail.Where.File);
          }))
        Why = "'cuda-tidy --fix' on the whole project may do more";
    } else if (needsOtherFiles(*One.Repair)) {
      Why =
          (Twine("the fix involves other files, so run 'cuda-tidy --fix") +
           (One.Repair->IsUnsafe ? " --unsafe-fixes" : "") + "' on the project")
              .str();
    } else if (code().Notes.HasErrors &&
               One.Repair->Basis >= FixBasis::WholeSource) {
      Why = "there is no fix while this file has errors";
    }
    if (Why.empty())
      return;
    One.Repair = nullptr;
    if (isInEditor())
      One.Message += "; " + Why;
    else
      One.Notes.push_back({One.Where, Why});
  }

  /// The edits that each finding carries. Where clang-tidy makes them all, one
  /// warning carries each `#include`, and one all fixes of the whole source.
  std::vector<std::vector<Edit>> offer(ArrayRef<Finding> Findings,
                                       const IncludePlacer &Includes) {
    std::vector<std::vector<Edit>> Offers(Findings.size());
    ChangeSet Together;
    for (const bool IsUnsafe : {false, true}) {
      std::vector<size_t> Members;
      for (const auto &[Index, One] : llvm::enumerate(Findings)) {
        if (!One.Repair || One.Repair->IsUnsafe != IsUnsafe)
          continue;
        if (code().isFixedWithOthers(One.Where) && Together.add(*One.Repair))
          Members.push_back(Index);
        else
          Offers[Index] = ChangeSet(*One.Repair).edits(Includes);
      }
      const std::vector<Edit> All = Together.edits(Includes);
      for (const size_t Index : Members) {
        const Fix &Repair = *Findings[Index].Repair;
        if (Repair.Basis == FixBasis::WholeSource) {
          Offers[Index] = All;
          break;
        }
        Offers[Index] = Repair.Edits;
        for (const IncludeNeed &Need : Repair.Includes)
          for (const Edit &Line : All)
            if (Line.Length == 0 && Line.Header == Need.Header &&
                Shared->CarriedLines.insert(Line).second)
              Offers[Index].push_back(Line);
      }
    }
    return Offers;
  }

  void emit(Finding One, std::vector<Edit> Edits) {
    // An editor shows nothing that lies in a header.
    if (isInEditor() && !isInMain(One.Where) && !One.Concerns.empty()) {
      llvm::erase_if(One.Concerns,
                     [&](const Place &Where) { return !isInMain(Where); });
      if (One.Concerns.empty())
        return;
      One.Notes.insert(One.Notes.begin(), {One.Where, "it is here"});
      One.Where = *llvm::min_element(One.Concerns);
    }
    Locator &Places = code().Places;
    llvm::sort(Edits);
    std::vector<FixItHint> Hints;
    for (const Edit &Part : joinAtOnePlace(Edits))
      Hints.push_back(FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(
              Places.locate(Part.Where),
              Places.locate({Part.Where.File, Part.end()})),
          Part.Text));
    const bool IsOnNote = One.Repair && One.Repair->IsUnsafe;
    diag(Places.locate(One.Where), "%0")
        << One.Message
        << ArrayRef(Hints).take_front(IsOnNote ? 0 : Hints.size());
    for (const Note &Detail : One.Notes) {
      const DiagnosticBuilder Builder =
          diag(Places.locate(Detail.Where.isValid() ? Detail.Where : One.Where),
               "%0", DiagnosticIDs::Note);
      Builder << Detail.Message;
      if (IsOnNote && &Detail == &One.Notes.back())
        Builder << ArrayRef(Hints);
    }
  }

  ClangTidyContext &Tidy;
  CheckOptions Settings;
  std::unique_ptr<Check> Inner;
  std::shared_ptr<Session> Shared;
  ASTContext *AST = nullptr;
};

} // namespace

std::unique_ptr<ClangTidyCheck> createTidyCheck(const CheckEntry &Entry,
                                                ClangTidyContext &Context) {
  return std::make_unique<TidyCheck>(Entry, Context);
}

ProjectFinder &projectFinder() {
  static ProjectFinder Finder = nullptr;
  return Finder;
}

} // namespace clang::tidy::cuda
