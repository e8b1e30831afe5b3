// The questions about a unit's text, which also holds what only other
// configurations compile.

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

const UnitText &Program::text() {
  if (!Text) {
    Text.emplace();
    for (const FileID File : Notes.Files)
      // A preamble's copy of the main file, and a forced header, have no line.
      Text->add(Places.Files.tokens(Places.path(File)),
                Places.token(includeLocation(File, SM)));
  }
  return *Text;
}

TokenRange Program::tokensOf(SourceRange Range) {
  const CharSourceRange Written = SM.getExpansionRange(Range);
  const Cursor First = Places.token(Written.getBegin()),
               Last = Places.token(Written.getEnd());
  return {First, &First.file() == &Last.file() ? std::max(First, Last + 1)
                                               : First.file().end()};
}

std::vector<Cursor> Program::spellings(StringRef Name, SourceRange Range) {
  const CharSourceRange Written = SM.getExpansionRange(Range);
  const Place Begin = Places.spelled(Written.getBegin()),
              End = Places.spelled(Written.getEnd());
  return Places.Files.tokens(Begin.File)
      .spellings(Name, Begin.Offset, Begin.File == End.File ? End.Offset : ~0U);
}

std::vector<Cursor> Program::inactiveSpellings(StringRef Name,
                                               SourceRange Range) {
  const auto [Entry, IsNew] =
      Inactive.try_emplace({Name.str(), Range.getBegin(), Range.getEnd()});
  if (IsNew)
    Entry->second = findInactiveSpellings(Name, Range);
  return Entry->second;
}

std::vector<Cursor> Program::findInactiveSpellings(StringRef Name,
                                                   SourceRange Range) {
  const FileID Home = SM.getFileID(SM.getExpansionLoc(Range.getBegin()));
  std::vector<Cursor> Found;
  for (const SourceRange Branch : Notes.Skipped) {
    const auto [File, Begin] = SM.getDecomposedLoc(Branch.getBegin());
    if ((Range.isValid() ? File != Home
                         : !isProjectCode(Branch.getBegin(), SM)) ||
        Name.empty() ||
        !SM.getBufferData(File)
             .slice(Begin, SM.getFileOffset(Branch.getEnd()))
             .contains(Name))
      continue;
    // A header that is included again skips all that its guard encloses.
    const Directive *Opening = Places.token(Branch.getBegin())->InDirective;
    if (!Opening || !Opening->IsIncludeGuard)
      llvm::append_range(Found, spellings(Name, Branch));
  }
  if (Range.isValid() && !Found.empty())
    llvm::erase_if(Found, [Within = spellings(Name, Range)](Cursor At) {
      return !llvm::is_contained(Within, At);
    });
  if (Range.isValid())
    addMacroSpellings(Name, tokensOf(Range), Found);
  else
    for (const TokenizedFile *File : text().files())
      if (File->text().contains(Name))
        addMacroSpellings(Name, {File->begin(), File->end()}, Found);
  return Found;
}

bool Program::isCompiled(Cursor At) {
  const SourceLocation Loc = Places.locate(Place::of(At));
  return llvm::none_of(Notes.Skipped, [&](SourceRange Branch) {
    return Branch.getBegin() < Loc && Loc < Branch.getEnd();
  });
}

bool Program::isExpandedArgument(Cursor At) {
  const SourceLocation Loc = Places.locate(Place::of(At));
  return SM.getMacroArgExpandedLocation(Loc) != Loc;
}

void Program::addMacroSpellings(StringRef Name, TokenRange Tokens,
                                std::vector<Cursor> &Found) {
  text().anyToken(Tokens, [&](Cursor At) {
    if (At.isInMacroBody() && At.is(Name) &&
        !At->InDirective->hasParameter(Name) && !isCompiled(At))
      Found.push_back(At);
    if (!(At + 1).is(tok::l_paren) || At->InDirective ||
        !Text->isChosenMacro(At->Text))
      return false;
    // Another definition may assign to an argument, or not drop it.
    const std::vector<Cursor> Starts = (At + 1).arguments();
    for (Cursor Use = At; !Starts.empty() && Use < Starts.back(); ++Use)
      if (Use.is(Name) &&
          (!isExpandedArgument(Use) || (llvm::is_contained(Starts, Use) &&
                                        llvm::is_contained(Starts, Use + 2))))
        Found.push_back(Use);
    return false;
  });
}

bool Program::hasMacroWithOtherCode(TokenRange Tokens) {
  const auto IsLibrarys = [&](StringRef Name) {
    IdentifierInfo &Word = Context.Idents.get(Name);
    const DeclContextLookupResult Named =
        Context.getTranslationUnitDecl()->lookup(&Word);
    return Word.isKeyword(Context.getLangOpts()) || Word.getBuiltinID() ||
           (!Named.empty() && llvm::none_of(Named, [&](const Decl *One) {
             return isProjectCode(One->getLocation(), SM);
           }));
  };
  return text().anyToken(Tokens, [&](Cursor At) {
    if (!At.isIdentifier() || !(At + 1).is(tok::l_paren))
      return false;
    // Another definition may keep a call that this one drops.
    if (Text->isChosenMacro(At->Text) && !At->InDirective)
      for (Cursor Inner = At + 2; Inner < (At + 1).closing(); ++Inner)
        if (Inner.isName() && (Inner + 1).is(tok::l_paren) &&
            Text->definitions(Inner->Text).empty() &&
            !IsLibrarys(Inner->Text) && !isExpandedArgument(Inner))
          return true;
    return At.isInMacroBody() && Text->definitions(At->Text).empty() &&
           !PP.getIdentifierInfo(At->Text)->hasMacroDefinition() &&
           !IsLibrarys(At->Text) && !isCompiled(At);
  });
}

bool Program::mayRunOtherCode(SourceRange Range) {
  const TokenRange Tokens = tokensOf(Range);
  return llvm::any_of(Tokens,
                      [](const RawToken &Token) {
                        return Token.InDirective &&
                               Token.InDirective->isCondition();
                      }) ||
         hasMacroWithOtherCode(Tokens);
}

} // namespace clang::tidy::cuda
