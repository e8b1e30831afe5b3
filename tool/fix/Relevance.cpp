#include "tool/fix/Relevance.h"

namespace clang::tidy::cuda::tool {
namespace {

/// The tokens around `At`, as far as the nearest that are in no directive and
/// for which `Ends` holds. In a directive, the tokens of that.
TokenRange extent(Cursor At, llvm::function_ref<bool(Cursor)> Ends) {
  if (At->InDirective)
    return At->InDirective->tokens();
  const auto Goes = [&](Cursor To) {
    return To && (To->InDirective || !Ends(To));
  };
  Cursor First = At, End = At;
  while (Goes(First - 1))
    --First;
  while (Goes(End))
    ++End;
  return {First, End};
}

/// A function or a class counts whole.
TokenRange declarationAround(Cursor At) {
  return extent(At, [](Cursor End) {
    return End.is(tok::semi, tok::r_brace) && (End + 1)->BodyDepth == 0;
  });
}

bool definesMacroOrAlias(Cursor At) {
  return At->InDirective ? At->InDirective->Name == "define" &&
                               At->InDirective->subject() == At
                         : At.isIdentifier() && At.declaresAlias();
}

} // namespace

Relevance::Relevance(Project &Whole, const Revision &Edited,
                     std::set<std::string> Headers)
    : Whole(Whole), Edited(Edited), Headers(std::move(Headers)) {
  std::set<std::string> Paths = this->Headers;
  for (const auto &[Path, Text] : Edited.texts()) {
    Paths.insert(Path);
    Trail.add(Path);
  }
  for (const std::string &Path : Paths)
    for (Cursor At = Whole.Files.tokens(Path).begin(); At; ++At)
      if (definesMacroOrAlias(At))
        Definitions[At->Text].push_back(At);

  for (const auto &[Path, Text] : Edited.texts())
    for (const Edit &One : Edited.editsOf(Path)) {
      const TokenizedFile New(One.Text);
      addNearNames({New.begin(), New.end()});
      addDeclarationAround(Whole.Files.tokens(Path).at(One.Where.Offset));
    }
}

void Relevance::note(ArrayRef<const Meanings *> Parses) {
  for (const Meanings *Parsed : Parses)
    addChangedNames(*Parsed);
  for (const StringRef Name : ChangedNames.keys())
    for (const Cursor Use : Whole.spellings(Name)) {
      addDeclarationAround(Use);
      Trail.add(Use.file().path());
    }
  Trail.addIncluders(Headers, Whole.Files);
}

bool Relevance::matters(Cursor First, Cursor End) const {
  if (hasEdit(First.file().path(), (First - 1)->end(), End->Offset))
    return true;
  for (Cursor At = First; At < End; ++At)
    if (ChangedNames.contains(At->Text) ||
        (NearNames.contains(At->Text) && definesMacroOrAlias(At)) ||
        (At.definesFunctionMacro() && isGivenChangedName(At)) ||
        Trail.startsAt(At))
      return true;
  return false;
}

bool Relevance::hasEdit(const std::string &File, unsigned From,
                        unsigned To) const {
  const ArrayRef<Edit> Edits = Edited.editsOf(File);
  const Edit *First = llvm::partition_point(
      Edits, [&](const Edit &One) { return One.end() < From; });
  return First != Edits.end() && First->Where.Offset <= To;
}

void Relevance::addChangedNames(const Meanings &Parsed) {
  for (const FileMeanings &File : Parsed.Files) {
    // A local or a parameter may get another type with no edit of its own.
    for (const NameMeaning &Name : File.Names)
      if (Name.IsRemoved && Name.File && Name.Declared == Name.Offset)
        ChangedNames.insert(
            Whole.Files.tokens(File.Path).at(Name.Offset)->Text);
    if (Edited.editsOf(File.Path).empty())
      continue;
    for (const DeclarationHead &Head : File.Heads)
      if (hasEdit(File.Path, Head.Begin, Head.End))
        ChangedNames.insert(Head.Name);
    for (const Directive &Line : Whole.Files.tokens(File.Path).directives())
      if (Line.Name == "define" &&
          hasEdit(File.Path, Line.subject()->Offset, (Line.End - 1)->end()))
        ChangedNames.insert(Line.subject()->Text);
  }
}

void Relevance::addDeclarationAround(Cursor At) {
  if (const auto Last = LastDeclaration;
      Last && &Last->begin().file() == &At.file() && Last->begin() <= At &&
      At < Last->end())
    return;
  LastDeclaration = declarationAround(At);
  addNearNames(*LastDeclaration);
}

void Relevance::addNearNames(TokenRange Some) {
  for (const RawToken &Token : Some)
    if (Token.Kind == tok::raw_identifier &&
        NearNames.insert(Token.Text).second)
      for (const Cursor At : Definitions.lookup(Token.Text))
        addNearNames(extent(At, [](Cursor End) {
          return End.is(tok::semi, tok::l_brace, tok::r_brace);
        }));
}

bool Relevance::isGivenChangedName(Cursor Macro) const {
  return llvm::any_of(Whole.spellings(Macro->Text), [&](const Cursor Use) {
    return !Use.definesFunctionMacro() &&
           std::any_of(Use, (Use + 1).skipBrackets(),
                       [&](const RawToken &Token) {
                         return ChangedNames.contains(Token.Text);
                       });
  });
}

} // namespace clang::tidy::cuda::tool
