#include "checks/texture/TextureReferenceCheck.h"
#include "checks/support/MainSource.h"
#include "checks/texture/Edit.h"
#include "checks/texture/collect/Collect.h"

namespace clang::tidy::cuda {

using namespace texture;

namespace {

/// Maps between places and the locations of the current parse.
class Locator {
public:
  explicit Locator(SourceManager &SM) : SM(SM) {}

  FileID find(const std::string &Path) {
    const OptionalFileEntryRef File =
        SM.getFileManager().getOptionalFileRef(Path);
    return File ? SM.getOrCreateFileID(*File, SrcMgr::C_User) : FileID();
  }

  SourceLocation locate(const Place &Where) {
    const FileID File = Files.try_emplace(Where.File).second
                            ? Files[Where.File] = find(Where.File)
                            : Files[Where.File];
    return File.isValid() ? SM.getComposedLoc(File, Where.Offset)
                          : SourceLocation();
  }

  std::optional<StringRef> read(const std::string &Path) {
    const FileID File = find(Path);
    return File.isValid() ? SM.getBufferDataOrNone(File) : std::nullopt;
  }

private:
  SourceManager &SM;
  llvm::StringMap<FileID> Files;
};

} // namespace

TextureReferenceCheck::TextureReferenceCheck(StringRef Name,
                                             ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context),
      AssumeLocalLaunches(Options.get("AssumeLocalLaunches", false)) {}

std::function<void(UnitFacts)> &TextureReferenceCheck::factsReceiver() {
  static std::function<void(UnitFacts)> Receiver;
  return Receiver;
}

void TextureReferenceCheck::storeOptions(ClangTidyOptions::OptionMap &Opts) {
  Options.store(Opts, "AssumeLocalLaunches", AssumeLocalLaunches);
}

void TextureReferenceCheck::registerPPCallbacks(const SourceManager &,
                                                Preprocessor *Used,
                                                Preprocessor *) {
  PP = Used;
}

void TextureReferenceCheck::registerMatchers(
    ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void TextureReferenceCheck::check(
    const ast_matchers::MatchFinder::MatchResult &Result) {
  UnitFacts Facts = collect(*Result.Context, *PP);
  if (factsReceiver())
    factsReceiver()(std::move(Facts));
  else
    planAlone(std::move(Facts), *Result.SourceManager);
}

/// Stock clang-tidy can lose part of a fix that spans files, and a header has
/// users that are out of sight. So only edits of one source file are offered,
/// all on one warning.
void TextureReferenceCheck::planAlone(UnitFacts Facts, SourceManager &SM) {
  Locator Places(SM);
  const std::string MainFile = Facts.MainFile;
  ProjectInput Input;
  Input.Units.push_back(std::move(Facts));
  Input.SeesAllCallers = AssumeLocalLaunches;
  Input.Read = [&](const std::string &Path) { return Places.read(Path); };
  Input.IsEditable = [](const std::string &) { return true; };
  const Project Sources(Input);
  const Plan Planned = makePlan(Sources);

  const bool MayFix = mainFileIsSource(SM) &&
                      !SM.getDiagnostics().hasUnrecoverableErrorOccurred();
  const auto IsLocal = [&](const Finding &Found) {
    return MayFix && Found.Result != Outcome::Left &&
           Found.Where.File == MainFile &&
           llvm::all_of(
               replacementsFor(Sources, &Planned.Groups.at(Found.Fix)),
               [&](const Edit &One) { return One.Where.File == MainFile; });
  };
  std::map<unsigned, bool> IsOffered;
  std::vector<const Group *> Offered;
  for (const Finding &Found : Planned.Findings)
    if (Found.Result != Outcome::Left && !IsOffered.count(Found.Fix)) {
      IsOffered[Found.Fix] = IsLocal(Found);
      if (IsOffered[Found.Fix])
        Offered.push_back(&Planned.Groups.at(Found.Fix));
    }

  for (const Finding &Found : Planned.Findings) {
    const bool HasFix = Found.Result != Outcome::Left;
    {
      const DiagnosticBuilder Warning = diag(Places.locate(Found.Where), "%0");
      Warning << Found.Message;
      if (HasFix && IsOffered[Found.Fix])
        for (const Edit &One :
             replacementsFor(Sources, std::exchange(Offered, {}))) {
          const SourceLocation Begin = Places.locate(One.Where);
          Warning << FixItHint::CreateReplacement(
              CharSourceRange::getCharRange(
                  Begin, Begin.getLocWithOffset(int(One.Length))),
              One.Text);
        }
    }
    for (const Reason &Note : Found.Notes)
      diag(Places.locate(Note.Where), "%0", DiagnosticIDs::Note) << Note.Text;
    if (HasFix && !IsOffered[Found.Fix])
      diag(Places.locate(Found.Where),
           "the fix involves other files; run 'cuda-tidy --fix' on all of them",
           DiagnosticIDs::Note);
  }
}

} // namespace clang::tidy::cuda
