// Has the prelude's `on_demand.h` read after a unit's first header of CUB or
// Thrust, with a macro defined for each part of it that the unit needs.

#include "checks/base/cuda/CcclHeaders.h"
#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/Prelude.h"
#include "checks/base/frontend/SearchPaths.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

/// Goes by the text of all that the main file may include.
class DemandFinder {
public:
  DemandFinder(Preprocessor &PP, const std::string &Main)
      : Store(PP.getFileManager().getVirtualFileSystemPtr()),
        Closure(IncludeGraph(Store).closure(Main, searchPathOf(PP))),
        IsCuda(PP.getLangOpts().CUDA) {
    Files.push_back(&Store.tokens(Main));
    for (const std::string &Path : Closure.Included)
      if (ownerOf(Path) == Owner::Project)
        Files.push_back(&Store.tokens(Path));
    for (const std::string &Header : Closure.Libraries)
      Included.add(Header);
    UsesCub = llvm::any_of(Files, [](const TokenizedFile *File) {
      return usesNamespace(*File, "cub");
    });
  }

  /// The names and headers, for `demandMacro`.
  std::set<std::string> find() {
    for (const TokenizedFile *File : Files)
      for (Cursor At = File->begin(); At; ++At)
        if (At.isIdentifier() && !At.isDead())
          add(At);
    for (const StringRef Library : {"cub", "thrust"})
      if (hasOwnCopy(Library))
        for (auto At = Wanted.begin(); At != Wanted.end();)
          At = StringRef(*At).starts_with_insensitive(Library)
                   ? Wanted.erase(At)
                   : std::next(At);
    return std::move(Wanted);
  }

private:
  void add(Cursor At) {
    const StringRef Scope = qualifier(At);
    if (const CcclName *Name = findCcclName(Scope, At->Text);
        Name && !Closure.IsOpen && (IsCuda || Scope == "thrust") &&
        Included.lacks(*Name))
      Wanted.insert(Name->Home.str());
    for (const RemovedApi *Api : removedApisNamed(At->Text))
      if (Api->IsMacro ? At.isCode() || (At + 1).is(tok::l_paren)
                       : !Api->Scope.empty() &&
                             (Api->Scope == Scope || isBareCubName(At, *Api)))
        Wanted.insert(Api->fullName());
  }

  /// A stand-in would make a name of the project's own ambiguous.
  bool isBareCubName(Cursor At, const RemovedApi &Api) const {
    if (!UsesCub || Api.Scope != "cub" || Api.NeedsScope ||
        !(At + 1).is(tok::less, tok::l_paren))
      return false;
    return llvm::none_of(Files, [&](const TokenizedFile *File) {
      return llvm::any_of(File->spellings(Api.Name), [](Cursor Other) {
        return Other.declaredType() || Other.declaresAlias() ||
               Other.startsDefinition();
      });
    });
  }

  bool hasOwnCopy(StringRef Library) const {
    return llvm::any_of(Files, [&](const TokenizedFile *File) {
      return llvm::any_of(File->spellings(Library == "cub" ? "CUB_NS_PREFIX"
                                                           : "THRUST_VERSION"),
                          [](Cursor At) { return (At - 1).is("define"); });
    });
  }

  FileStore Store;
  const IncludeClosure Closure;
  const bool IsCuda;
  bool UsesCub = false;
  std::vector<const TokenizedFile *> Files;
  CcclIncludes Included;
  std::set<std::string> Wanted;
};

class EnterOnDemand : public PPCallbacks {
public:
  explicit EnterOnDemand(Preprocessor &PP) : PP(PP) {}

  void LexedFileChanged(FileID Now, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation Loc) override {
    const SourceManager &SM = PP.getSourceManager();
    const OptionalFileEntryRef Main =
        SM.getFileEntryRefForID(SM.getMainFileID());
    if (IsDone || Reason != LexedFileChangeReason::ExitFile ||
        Kind != SrcMgr::C_User || !Main || !SM.getFileEntryRefForID(Now) ||
        (!PP.isMacroDefined("THRUST_VERSION") &&
         !PP.isMacroDefined("CUB_VERSION")) ||
        !isProjectCode(Loc, SM))
      return;
    IsDone = true;
    const std::set<std::string> Wanted =
        DemandFinder(PP, PP.getFileManager().getCanonicalName(*Main).str())
            .find();
    for (const std::string &Name : Wanted) {
      MacroInfo *Empty = PP.AllocateMacroInfo(
          SM.getLocForStartOfFile(PP.getPredefinesFileID()));
      Empty->setDefinitionEndLoc(Empty->getDefinitionLoc());
      PP.appendDefMacroDirective(PP.getIdentifierInfo(demandMacro(Name)),
                                 Empty);
    }
    if (!Wanted.empty())
      enterPreludeFile(OnDemandFile, Loc, PP);
  }

private:
  Preprocessor &PP;
  bool IsDone = false;
};

} // namespace

void declareOnDemand(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<EnterOnDemand>(PP));
}

} // namespace clang::tidy::cuda
