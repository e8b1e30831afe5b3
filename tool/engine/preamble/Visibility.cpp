#include "tool/engine/preamble/Visibility.h"
#include "checks/base/source/TokenizedFile.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda::tool {

Visibility::Visibility(const Contents &Shared, Preprocessor &PP,
                       std::string &Mismatch)
    : Shared(Shared), PP(PP), Mismatch(Mismatch),
      ReachedAt(Shared.Headers.size()) {
  std::vector<unsigned> Reached;
  for (const auto &[Index, Header] : llvm::enumerate(Shared.Headers)) {
    IndexByPath[Header.Path] = IndexByPath[Header.RealPath] = Index;
    if (Header.IsImplicit)
      reach(Index, {}, Reached);
  }
}

void Visibility::refuse(const Twine &Why) {
  if (Mismatch.empty())
    Mismatch = Why.str();
}

std::optional<unsigned> Visibility::indexOf(FileEntryRef File) {
  auto Found = IndexByPath.find(File.getName());
  if (Found == IndexByPath.end())
    Found = IndexByPath.find(PP.getFileManager().getCanonicalName(File));
  return Found == IndexByPath.end() ? std::nullopt
                                    : std::optional(Found->second);
}

const PreambleHeader *Visibility::headerAt(SourceLocation Loc) {
  const SourceManager &SM = PP.getSourceManager();
  if (Loc.isInvalid() || !SM.isLoadedSourceLocation(Loc))
    return nullptr;
  const FileID ID = SM.getFileID(SM.getExpansionLoc(Loc));
  const auto [Entry, IsNew] = IndexByFile.try_emplace(ID);
  if (IsNew)
    if (const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID))
      Entry->second = indexOf(*File);
  const std::optional<unsigned> Index = Entry->second;
  return Index ? &Shared.Headers[*Index] : nullptr;
}

bool Visibility::isVisible(SourceLocation Written, SourceLocation Use) {
  const PreambleHeader *Header = headerAt(Written);
  if (!Header)
    return true;
  const SourceManager &SM = PP.getSourceManager();
  const std::optional<SourceLocation> Since =
      ReachedAt[Header - Shared.Headers.data()];
  return Since && (Since->isInvalid() || Use.isInvalid() ||
                   !SM.isLocalSourceLocation(Use) ||
                   SM.isBeforeInTranslationUnit(*Since, SM.getFileLoc(Use)));
}

bool Visibility::seesEveryHeader() const {
  return !llvm::is_contained(ReachedAt, std::nullopt);
}

void Visibility::reach(unsigned Header, SourceLocation Loc,
                       std::vector<unsigned> &Reached) {
  if (ReachedAt[Header])
    return;
  ReachedAt[Header] = Loc;
  Reached.push_back(Header);
  SkippedMacros.insert(Shared.Headers[Header].SkippedMacros.begin(),
                       Shared.Headers[Header].SkippedMacros.end());
  for (const unsigned Included : Shared.Headers[Header].Includes)
    reach(Included, Loc, Reached);
}

/// Only the macros that a file spells can matter to it.
void Visibility::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                  SrcMgr::CharacteristicKind, FileID,
                                  SourceLocation) {
  if (Reason != LexedFileChangeReason::EnterFile || seesEveryHeader())
    return;
  const SourceManager &SM = PP.getSourceManager();
  const auto IsInWord = [](char C) { return isAsciiIdentifierContinue(C); };
  for (StringRef Rest = SM.getBufferData(File);
       !(Rest = Rest.drop_until(IsInWord)).empty();) {
    const StringRef Word = Rest.take_while(IsInWord);
    Rest = Rest.drop_front(Word.size());
    if (SeenWords.insert(Word).second &&
        llvm::binary_search(Shared.MacroNames, hashOfName(Word)))
      hideIfUnreached(Word, SM.getLocForStartOfFile(File));
  }
}

void Visibility::hideIfUnreached(StringRef Word, SourceLocation Loc) {
  IdentifierInfo &Name = *PP.getIdentifierInfo(Word);
  if (Name.isOutOfDate())
    PP.getExternalSource()->updateOutOfDateIdentifier(Name);
  MacroDirective *Latest = PP.getLocalMacroDirectiveHistory(&Name);
  if (!Latest || isVisible(Latest->getLocation()))
    return;
  update(Name, Hidden[&Name] = {Latest, Latest}, Loc);
}

/// Gives the macro the last state that a visible header gave it.
void Visibility::update(IdentifierInfo &Name, HiddenMacro &Macro,
                        SourceLocation Loc) {
  if (PP.getLocalMacroDirectiveHistory(&Name) != Macro.Current)
    return;
  MacroDirective *Step = Macro.Precompiled;
  while (Step && !isVisible(Step->getLocation()))
    Step = Step->getPrevious();
  if (!Step && SkippedMacros.count(hashOfName(Name.getName())))
    refuse("two headers define '" + Name.getName() + "'");
  auto *Definition = dyn_cast_or_null<DefMacroDirective>(Step);
  MacroInfo *Wanted = Definition ? Definition->getInfo() : nullptr;
  if (PP.getMacroInfo(&Name) == Wanted)
    return;
  if (Wanted)
    PP.appendDefMacroDirective(&Name, Wanted);
  else
    PP.appendMacroDirective(&Name, new (PP.getPreprocessorAllocator())
                                       UndefMacroDirective(Loc));
  Macro.Current = PP.getLocalMacroDirectiveHistory(&Name);
}

void Visibility::InclusionDirective(SourceLocation Hash, const Token &,
                                    StringRef, bool, CharSourceRange,
                                    OptionalFileEntryRef File, StringRef,
                                    StringRef, const Module *, bool,
                                    SrcMgr::CharacteristicKind) {
  const std::optional<unsigned> Index = File ? indexOf(*File) : std::nullopt;
  if (!Index || ReachedAt[*Index])
    return;
  std::vector<unsigned> Reached;
  reach(*Index, Hash, Reached);
  for (const unsigned Header : Reached) {
    checkProjectMacros(Shared.Headers[Header]);
    checkOrder(Shared.Headers[Header], Hash);
  }
  for (auto &[Name, Macro] : Hidden)
    update(*Name, Macro, Hash);
}

/// `Header`, which the `#include` at `Hash` leads to, was compiled after other
/// headers than the unit has read.
void Visibility::checkOrder(const PreambleHeader &Header, SourceLocation Hash) {
  const auto Refuse = [&](unsigned Other) {
    refuse(Header.RealPath + " tests a macro of " +
           Shared.Headers[Other].RealPath);
  };
  for (const unsigned Other : Header.Earlier)
    if (!ReachedAt[Other])
      Refuse(Other);
  for (const unsigned Other : Header.Later)
    if (ReachedAt[Other] && ReachedAt[Other] != Hash &&
        !Shared.Headers[Other].IsImplicit)
      Refuse(Other);
}

void Visibility::MacroDefined(const Token &Name, const MacroDirective *) {
  noteProjectMacro(Name);
}

void Visibility::MacroUndefined(const Token &Name, const MacroDefinition &,
                                const MacroDirective *) {
  noteProjectMacro(Name);
}

void Visibility::noteProjectMacro(const Token &Name) {
  const StringRef Word = Name.getIdentifierInfo()->getName();
  if (!PP.getSourceManager().isInSystemHeader(Name.getLocation()) &&
      Shared.mentions(Word))
    ProjectMacros.insert(Word);
}

/// `MAX(a, b)` leaves a template parameter `MAX` alone, but a directive can
/// test the name, and a macro that takes it as an argument can call it.
static bool mayBeInvoked(Cursor Name) {
  return Name->InDirective || (Name + 1).is(tok::l_paren) ||
         ((Name - 1).is(tok::l_paren, tok::comma) &&
          (Name + 1).is(tok::r_paren, tok::comma));
}

/// The header was compiled without the macros that now stand before it.
void Visibility::checkProjectMacros(const PreambleHeader &Header) {
  if (ProjectMacros.empty() || !Mismatch.empty())
    return;
  const auto File = PP.getFileManager().getBufferForFile(Header.Path);
  if (!File)
    return refuse("'" + Header.Path + "' cannot be read");
  const StringRef Text = (*File)->getBuffer();
  if (llvm::none_of(ProjectMacros,
                    [&](StringRef Name) { return Text.contains(Name); }))
    return;
  const TokenizedFile Tokenized(Text);
  for (Cursor At = Tokenized.begin(); At; ++At) {
    if (!At.isIdentifier() || !ProjectMacros.contains(At->Text))
      continue;
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(At->Text));
    if (!Macro || !Macro->isFunctionLike() || mayBeInvoked(At))
      return refuse("its macro '" + At->Text + "' reaches " + Header.RealPath);
  }
}

} // namespace clang::tidy::cuda::tool
