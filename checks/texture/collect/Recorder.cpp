#include "checks/texture/collect/Recorder.h"
#include "checks/prelude/Prelude.h"
#include "checks/support/Preamble.h"
#include "checks/support/RuntimeInclude.h"
#include "clang/Lex/Lexer.h"

namespace clang::tidy::cuda::texture {

Recorder::Recorder(ASTContext &Context)
    : Context(Context), SM(Context.getSourceManager()) {
  Facts.MainFile = path(SM.getMainFileID());
}

const std::string &Recorder::path(FileID File) {
  const auto [Entry, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    if (const OptionalFileEntryRef OnDisk = SM.getFileEntryRefForID(File))
      Entry->second = SM.getFileManager().getCanonicalName(*OnDisk).str();
  return Entry->second;
}

Place Recorder::spelled(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
  // A token that starts a continued line includes the backslash before it.
  const StringRef Text = SM.getBufferData(File).substr(Offset);
  if (Text.starts_with("\\"))
    Offset += Text.size() - Text.ltrim("\\\r\n").size();
  return {path(File), Offset};
}

Place Recorder::reported(SourceLocation Loc) {
  return spelled(SM.getFileLoc(Loc));
}

bool Recorder::isPlain(SourceLocation Loc) const {
  while (SM.isMacroArgExpansion(Loc))
    Loc = SM.getImmediateSpellingLoc(Loc);
  return Loc.isValid() && Loc.isFileID();
}

const TokenizedFile &Recorder::tokens(SourceLocation Loc) {
  const FileID File = SM.getFileID(SM.getSpellingLoc(Loc));
  return Tokens.try_emplace(File, SM.getBufferData(File)).first->second;
}

static bool isIncludeGuard(const TokenizedFile &File,
                           const ConditionalBranch &Branch) {
  const RawDirective &Opening = File.directives()[Branch.Conditions.back()];
  const ArrayRef<RawToken> Condition = File.tokens().slice(
      Opening.FirstToken, Opening.EndToken - Opening.FirstToken);
  return Opening.FirstToken <= 3 &&
         File[Opening.EndToken + 1].Text == "define" &&
         llvm::any_of(Condition, [&](const RawToken &Token) {
           return Token.Text == File[Opening.EndToken + 2].Text;
         });
}

std::vector<std::string> Recorder::conditionsAt(SourceLocation Loc) {
  std::vector<std::string> Conditions;
  for (Loc = SM.getFileLoc(Loc); spelled(Loc).isValid();
       Loc = includeLocation(SM.getFileID(Loc), SM)) {
    const TokenizedFile &File = tokens(Loc);
    for (unsigned Index = File[File.indexAt(spelled(Loc).Offset)].Branch;
         Index != 0; Index = File.branches()[Index].Parent) {
      const ConditionalBranch &Branch = File.branches()[Index];
      if (isIncludeGuard(File, Branch))
        continue;
      std::string &Text = Conditions.emplace_back();
      for (const unsigned Directive : Branch.Conditions)
        for (size_t I = File.directives()[Directive].FirstToken;
             I < File.directives()[Directive].EndToken; ++I)
          Text += File[I].Text;
    }
  }
  return Conditions;
}

void Recorder::link(const NodeId &First, const NodeId &Second, bool SameForm) {
  if (Recorded.insert(First + (SameForm ? "=" : "~") + Second).second)
    Facts.Parts.Links.push_back({First, Second, SameForm});
}

void Recorder::restrict(const NodeId &Node, Limit Kind, SourceLocation Loc,
                        const Twine &Why) {
  if (Recorded.insert(Node + (Kind == Limit::SlotOnly ? "?" : "!")).second)
    Facts.Parts.Restrictions.push_back(
        {Node, Kind, {reported(Loc), Why.str()}});
}

unsigned Recorder::tokenLength(SourceLocation Token) const {
  const SourceLocation Spelling = SM.getSpellingLoc(Token);
  return StringRef(
             SM.getCharacterData(Spelling),
             Lexer::MeasureTokenLength(Spelling, SM, Context.getLangOpts()))
      .ltrim("\\\r\n")
      .size();
}

void Recorder::add(Edit Added, SourceLocation Loc) {
  if (!Added.Where.isValid())
    restrict(Added.Node,
             Added.Condition == When::Parameter ? Limit::SlotOnly
                                                : Limit::NoRewrite,
             Loc, "text that must change is pasted or comes from a flag");
  else if (Recorded
               .insert(Added.Node + Added.Where.key() +
                       std::to_string(int(Added.Condition)) + Added.Text)
               .second)
    Facts.Parts.Edits.push_back(std::move(Added));
}

void Recorder::replaceToken(const NodeId &Node, When Condition,
                            SourceLocation Token, const Twine &Text) {
  add({Node, Condition, spelled(Token), tokenLength(Token), Text.str()}, Token);
}

void Recorder::insertBefore(const NodeId &Node, When Condition,
                            SourceLocation Token, const Twine &Text,
                            Rank Order) {
  add({Node, Condition, spelled(Token), 0, Text.str(), Order}, Token);
}

void Recorder::insertAfter(const NodeId &Node, When Condition,
                           SourceLocation Token, const Twine &Text) {
  Place Where = spelled(Token);
  Where.Offset += tokenLength(Token);
  add({Node, Condition, Where, 0, Text.str(), Rank::Closing}, Token);
}

void Recorder::remove(const NodeId &Node, When Condition, SourceLocation First,
                      SourceLocation Last) {
  const Place Begin = spelled(First);
  const unsigned End = spelled(Last).Offset + tokenLength(Last);
  add({Node, Condition, Begin, End - Begin.Offset, ""}, First);
}

void Recorder::see(SourceLocation Loc) {
  if (Loc.isInvalid())
    return;
  const SourceLocation Spelling = SM.getSpellingLoc(Loc);
  if (!SM.isInSystemHeader(Spelling))
    Seen[SM.getFileID(Spelling)].push_back(spelled(Spelling).Offset);
}

void Recorder::listFiles(const Preprocessor &PP) {
  const SourceLocation Hazard = firstHazardousMacro(PP);
  llvm::DenseMap<FileID, unsigned> Limits;
  for (SourceLocation Loc = Hazard; Loc.isValid();
       Loc = includeLocation(SM.getFileID(Loc), SM))
    Limits[SM.getFileID(Loc)] = SM.getFileOffset(Loc);

  const auto Describe = [&](FileID File) {
    SourceFile &Added = Facts.Files.emplace_back();
    Added.Path = path(File);
    Added.Seen = Seen.lookup(File);
    llvm::sort(Added.Seen);
    Added.Seen.erase(llvm::unique(Added.Seen), Added.Seen.end());
    Added.IncludeLimit = Limits.lookup_or(File, ~0U);

    // The runtime cannot be included inside braces, or after such a macro.
    bool IsUnsafe =
        Hazard.isValid() &&
        SM.isBeforeInTranslationUnit(Hazard, SM.getLocForStartOfFile(File));
    for (SourceLocation Loc = includeLocation(File, SM); spelled(Loc).isValid();
         Loc = includeLocation(SM.getFileID(Loc), SM)) {
      const TokenizedFile &Includer = tokens(Loc);
      const Place Include = spelled(Loc);
      if (IsUnsafe || Includer[Includer.indexAt(Include.Offset)].Depth > 0)
        Added.IncludeFrom = Include;
      IsUnsafe = IsUnsafe && !Limits.contains(SM.getFileID(Loc));
    }
  };

  const auto Consider = [&](const SrcMgr::SLocEntry &Entry) {
    if (!Entry.isFile() ||
        Entry.getFile().getFileCharacteristic() != SrcMgr::C_User)
      return;
    const SourceLocation Start =
        SourceLocation::getFromRawEncoding(Entry.getOffset());
    const FileID File = SM.getFileID(Start);
    if (!path(File).empty() && !isInPrelude(Start, SM))
      Describe(File);
  };
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I)
    Consider(SM.getLocalSLocEntry(I));
  for (const FileID File : preambleNotes(PP).Files)
    Describe(File);
}

} // namespace clang::tidy::cuda::texture
