#include "checks/base/edit/Locator.h"
#include "clang/Lex/Lexer.h"

namespace clang::tidy::cuda {

const std::string &Locator::path(FileID File) {
  const auto [Entry, IsNew] = Paths.try_emplace(File);
  const OptionalFileEntryRef OnDisk =
      IsNew ? SM.getFileEntryRefForID(File) : std::nullopt;
  if (!OnDisk)
    return Entry->second;
  // An editor's preamble has a copy of the main file's top.
  if (OnDisk == SM.getFileEntryRefForID(SM.getMainFileID()))
    File = SM.getMainFileID();
  Entry->second = SM.getFileManager().getCanonicalName(*OnDisk).str();
  IDs.try_emplace(Entry->second, File);
  Files.adopt(Entry->second, SM.getBufferOrFake(File));
  return Entry->second;
}

Place Locator::spelled(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
  // A token that starts a continued line includes the backslash before it.
  const StringRef Text = SM.getBufferData(File).substr(Offset);
  if (Text.starts_with("\\"))
    Offset += Text.size() - Text.ltrim("\\\r\n").size();
  return {path(File), Offset};
}

SourceLocation Locator::locate(const Place &Where) {
  const auto [Entry, IsNew] = IDs.try_emplace(Where.File);
  if (IsNew)
    if (const auto File = SM.getFileManager().getOptionalFileRef(Where.File))
      Entry->second = SM.getOrCreateFileID(*File, SrcMgr::C_User);
  return SM.getComposedLoc(Entry->second, Where.Offset);
}

bool Locator::isPlain(SourceLocation Loc) const {
  while (SM.isMacroArgExpansion(Loc))
    Loc = SM.getImmediateSpellingLoc(Loc);
  return Loc.isValid() && Loc.isFileID();
}

CharSourceRange Locator::writtenRange(SourceRange Tokens) const {
  return Tokens.isValid()
             ? Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                        SM, Language)
             : CharSourceRange();
}

StringRef Locator::writtenText(SourceRange Tokens) const {
  const CharSourceRange Written = writtenRange(Tokens);
  return Written.isValid() ? Lexer::getSourceText(Written, SM, Language) : "";
}

} // namespace clang::tidy::cuda
