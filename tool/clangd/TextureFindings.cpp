#include "tool/clangd/TextureFindings.h"
#include "checks/texture/Edit.h"
#include "checks/texture/collect/Collect.h"
#include "checks/texture/plan/Hazards.h"
#include "tool/clangd/Workspaces.h"
#include "tool/input/FileStore.h"
#include "clang/AST/ASTContext.h"

namespace clang::tidy::cuda::editor {

using namespace texture;

namespace {

class TextureReporter {
public:
  TextureReporter(UnitFacts Facts, SourceManager &SM, bool HasErrors)
      : SM(SM), MainFile(Facts.MainFile), HasErrors(HasErrors) {
    for (const SourceFile &File : Facts.Files)
      Parsed.insert(File.Path);
    Input.Units.push_back(std::move(Facts));
    Input.Read = [this](const std::string &Path) { return read(Path); };
    Input.IsEditable = [this](const std::string &Path) {
      return !Around || Around->owns(Path);
    };
  }

  std::vector<TextureFinding> run() {
    // Reading the rest of the project is wasted if there is nothing to fix.
    if (makePlan(Project(Input)).Findings.empty())
      return {};
    Around = workspaceOf(MainFile);
    if (Around) {
      Input.OtherFiles = Around->files();
      Input.SeesAllCallers = true;
    }
    const Project Sources(Input);
    const Plan Planned = makePlan(Sources);

    std::vector<TextureFinding> Findings;
    for (const Finding &Found : Planned.Findings)
      if (const std::optional<Place> Shown = placeInMainFile(Found, Planned)) {
        TextureFinding &Added = Findings.emplace_back();
        Added.Loc = locate(*Shown);
        Added.Message = Found.Message;
        if (Found.Where.File != MainFile)
          Added.Notes.emplace_back(locate(Found.Where), "it is here");
        for (const Reason &Note : Found.Notes)
          Added.Notes.emplace_back(locate(Note.Where), Note.Text);
        addRemedy(Added, Found, Planned, Sources);
      }
    return Findings;
  }

private:
  /// Parsed files may have edits that are not saved.
  std::optional<StringRef> read(const std::string &Path) {
    if (!Parsed.contains(Path))
      return OnDisk.tryRead(Path);
    const OptionalFileEntryRef File =
        SM.getFileManager().getOptionalFileRef(Path);
    const auto Text =
        File ? SM.getMemoryBufferForFileOrNone(*File) : std::nullopt;
    return Text ? std::optional(Text->getBuffer()) : std::nullopt;
  }

  SourceLocation locate(const Place &Where) {
    if (Where.File == MainFile)
      return SM.getComposedLoc(SM.getMainFileID(), Where.Offset);
    const OptionalFileEntryRef File =
        SM.getFileManager().getOptionalFileRef(Where.File);
    return File ? SM.getComposedLoc(SM.createFileID(*File, {}, SrcMgr::C_User),
                                    Where.Offset)
                : SourceLocation();
  }

  const Texture *textureOf(const Finding &Found) const {
    for (const Texture &One : Input.Units.front().Parts.Textures)
      if (One.Where == Found.Where)
        return &One;
    return nullptr;
  }

  /// An editor shows nothing that lies in a header, so a header's finding goes
  /// to the first place that it concerns in the open file.
  std::optional<Place> placeInMainFile(const Finding &Found,
                                       const Plan &Planned) const {
    if (Found.Where.File == MainFile)
      return Found.Where;
    std::vector<Place> Concerned;
    if (const Texture *One = textureOf(Found))
      Concerned = One->Spellings;
    else if (Found.Result != Outcome::Left)
      for (const Edit &One : Planned.Groups.at(Found.Fix).Edits)
        Concerned.push_back(One.Where);
    llvm::erase_if(Concerned,
                   [&](const Place &Where) { return Where.File != MainFile; });
    if (Concerned.empty())
      return std::nullopt;
    return *llvm::min_element(Concerned);
  }

  bool concernsOtherFiles(unsigned Key, ArrayRef<Edit> Edits,
                          const Plan &Planned, const Project &Sources) const {
    const auto IsShared = [&](const Finding &Member) {
      const Texture *One = textureOf(Member);
      return Member.Result != Outcome::Left && Member.Fix == Key &&
             (Member.Where.File != MainFile ||
              (One && isSharedWithUnreadFile(Sources, *One)));
    };
    return !Around || tool::roleOf(MainFile) == tool::FileRole::Header ||
           llvm::any_of(Planned.Findings, IsShared) ||
           llvm::any_of(Edits, [&](const Edit &One) {
             return One.Where.File != MainFile;
           });
  }

  /// Advice goes in the message, because editors tuck notes away.
  void addRemedy(TextureFinding &Added, const Finding &Found,
                 const Plan &Planned, const Project &Sources) {
    if (Found.Result == Outcome::Left) {
      if (llvm::any_of(Found.Notes, [&](const Reason &Note) {
            return !Parsed.contains(Note.Where.File);
          }))
        Added.Message += "; 'cuda-tidy --fix' on the whole project may do more";
      return;
    }
    const std::vector<Edit> Edits =
        replacementsFor(Sources, &Planned.Groups.at(Found.Fix));
    if (concernsOtherFiles(Found.Fix, Edits, Planned, Sources))
      Added.Message += "; the fix involves other files, so run "
                       "'cuda-tidy --fix' on the project";
    else if (HasErrors)
      Added.Message += "; there is no fix while this file has errors";
    else
      for (const Edit &One : Edits) {
        const SourceLocation Begin = locate(One.Where);
        Added.Fix.push_back(FixItHint::CreateReplacement(
            CharSourceRange::getCharRange(
                Begin, Begin.getLocWithOffset(int(One.Length))),
            One.Text));
      }
  }

  SourceManager &SM;
  const std::string MainFile;
  const bool HasErrors;
  llvm::StringSet<> Parsed;
  tool::FileStore OnDisk;
  std::shared_ptr<const tool::Workspace> Around;
  ProjectInput Input;
};

} // namespace

std::vector<TextureFinding>
findTextures(ASTContext &Unit, const Preprocessor &PP, bool HasErrors) {
  return TextureReporter(collect(Unit, PP), Unit.getSourceManager(), HasErrors)
      .run();
}

} // namespace clang::tidy::cuda::editor
