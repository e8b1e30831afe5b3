#include "tool/fix/layout/Passage.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/Unicode.h"

namespace clang::tidy::cuda::tool {
namespace {

bool isOnNewLine(Cursor At) {
  return !At || !(At - 1) || gapAfter(At - 1).contains('\n');
}

bool followsBlankLine(Cursor At) {
  const SmallVector<StringRef> Lines(llvm::split(gapAfter(At - 1), '\n'));
  return Lines.size() > 2 &&
         llvm::any_of(ArrayRef(Lines).drop_front().drop_back(),
                      [](StringRef Line) { return Line.trim().empty(); });
}

/// Whether this `;` is one of a `for`'s.
bool isInParentheses(Cursor Semicolon) {
  unsigned Closed = 0, Semicolons = 0;
  for (Cursor At = Semicolon - 1;
       Semicolons < 2 && !At.is(tok::eof, tok::l_brace, tok::r_brace); --At) {
    if (At.is(tok::l_paren) && Closed-- == 0)
      return true;
    Closed += At.is(tok::r_paren);
    Semicolons += At.is(tok::semi);
  }
  return false;
}

bool isBlockBrace(Cursor At) {
  return opensBlock(At) ||
         (At.is(tok::r_brace) && (!At.opening() || opensBlock(At.opening())));
}

bool endsLabel(Cursor Colon) {
  Cursor Start = Colon - 1;
  while (!isOnNewLine(Start))
    --Start;
  return Start.is("case") ||
         (Colon - 1).is("default", "public", "protected", "private");
}

/// `if (...)`, or a macro that needs no `;`.
bool endsHead(Cursor Close) {
  const Cursor Name = Close.opening() - 1;
  return Name.is("if", "for", "while", "switch", "constexpr") ||
         (Name.isIdentifier() && llvm::none_of(Name->Text, isLowercase) &&
          isOnNewLine(Name) && isOnNewLine(Close + 1) &&
          (Close + 1).isIdentifier());
}

/// The tokens that an edit wrote, or else those beside it on its line.
TokenRange touchedBy(const TokenizedFile &File, unsigned Start, StringRef Added,
                     StringRef Removed) {
  const unsigned Stop = Start + Added.size();
  Cursor First = File.at(Start), End = First;
  while (End && End->Offset < Stop)
    ++End;
  const bool IsWholeLines = Start == File.lineStart(Start) &&
                            (Added.empty() || Added.ends_with("\n")) &&
                            (Removed.empty() || Removed.ends_with("\n"));
  if (First == End && !IsWholeLines) {
    if (End && End->Offset <= File.lineEnd(Stop))
      ++End;
    if ((First - 1) && (First - 1)->end() > File.lineStart(Start))
      --First;
  }
  return {First, End};
}

} // namespace

Passage::Passage(Cursor First, Cursor Last)
    : First(First), Gaps(Last - First + 1) {
  restore();
}

StringRef Passage::oldGap(size_t Index) const {
  const TokenizedFile &File = First.file();
  const unsigned Start = token(Index)->end();
  return Index + 1 < size() ? gapAfter(token(Index))
                            : File.text().slice(Start, File.lineEnd(Start));
}

void Passage::restore() {
  for (auto [Index, Gap] : llvm::enumerate(Gaps))
    Gap = oldGap(Index);
}

std::string Passage::lineBefore(size_t Index) const {
  size_t Start = Index;
  while (Start > 0 && !endsLine(Start - 1))
    --Start;
  const TokenizedFile &File = First.file();
  std::string Text(Start > 0 ? StringRef(Gaps[Start - 1])
                             : File.text().slice(File.lineStart(First->Offset),
                                                 First->Offset));
  for (; Start < Index; ++Start)
    Text.append(token(Start)->Text).append(Gaps[Start]);
  return Text.substr(Text.rfind('\n') + 1);
}

std::string Passage::indentation(size_t Index) const {
  return indentationOf(lineBefore(Index)).str();
}

bool Passage::isWholeMacro() const {
  const Directive *Line = First->InDirective;
  return Line && Line->Hash == First && Line->End == token(size());
}

std::string Passage::text() const {
  std::string Text;
  for (const auto &[Index, Gap] : llvm::enumerate(Gaps))
    Text.append(token(Index)->Text).append(Gap);
  return Text;
}

std::vector<Edit> Passage::edits() const {
  std::vector<Edit> Edits;
  for (const auto &[Index, Gap] : llvm::enumerate(Gaps)) {
    StringRef Old = oldGap(Index), New = Gap;
    // A comment need not be UTF-8, which an exported edit must be.
    while (!Old.empty() && New.ends_with(Old.take_back()))
      Old = Old.drop_back(), New = New.drop_back();
    while (!Old.empty() && New.starts_with(Old.take_front()))
      Old = Old.drop_front(), New = New.drop_front();
    if (Old != New)
      Edits.push_back({{First.file().path(),
                        unsigned(Old.begin() - First.file().text().begin())},
                       unsigned(Old.size()),
                       New.str()});
  }
  return Edits;
}

std::vector<Passage> changedPassages(const TokenizedFile &File,
                                     const FileChange &Change) {
  const auto StartsPassage = [](Cursor At) {
    return isOnNewLine(At) && startsStatement(At);
  };
  std::vector<std::pair<Cursor, Cursor>> Spans;
  unsigned Growth = 0;
  for (const Edit &One : Change.Edits) {
    const TokenRange Touched =
        touchedBy(File, One.Where.Offset + Growth, One.Text,
                  Change.Before->substr(One.Where.Offset, One.Length));
    Growth += One.Text.size() - One.Length;
    Cursor First = Touched.begin(), End = Touched.end();
    while (First < End && !First.isCode() &&
           First->InDirective->Name != "define")
      ++First;
    if (First == End || (!Spans.empty() && Spans.back().first <= First &&
                         End <= Spans.back().second))
      continue;
    while (!StartsPassage(First))
      --First;
    while (!StartsPassage(End))
      ++End;
    if (!Spans.empty() && First < Spans.back().second)
      Spans.back().second = std::max(Spans.back().second, End);
    else
      Spans.emplace_back(First, End);
  }
  std::vector<Passage> Passages;
  Passages.reserve(Spans.size());
  for (const auto &[First, End] : Spans)
    Passages.emplace_back(First, End - 1);
  return Passages;
}

bool startsStatement(Cursor At) {
  const Cursor Before = At - 1;
  if (!At || !Before || !At.sharesLineWith(Before) || followsBlankLine(At) ||
      (At.isInMacroBody() && At == bodyOf(*At->InDirective)) ||
      isBlockBrace(At) || isBlockBrace(Before) || Before.is("else", "do"))
    return true;
  return (Before.is(tok::semi) && !isInParentheses(Before)) ||
         (Before.is(tok::colon) && endsLabel(Before)) ||
         (Before.is(tok::r_paren) && endsHead(Before));
}

bool opensBlock(Cursor At) {
  if (!At.is(tok::l_brace))
    return false;
  const Cursor Close = At.closing();
  return !Close ||
         !(Close + 1).is(tok::semi, tok::comma, tok::r_paren, tok::r_brace,
                         tok::period) ||
         llvm::any_of(TokenRange(At, Close), [](const RawToken &Token) {
           return Token.Kind == tok::semi;
         });
}

Cursor bodyOf(const Directive &Macro) {
  const Cursor Name = Macro.subject();
  return (Name.definesFunctionMacro() ? (Name + 1).skipBrackets() : Name) + 1;
}

Cursor endOfLaunch(Cursor Open) {
  for (Cursor At = Open + 2;
       !At.is(tok::eof, tok::semi) && At.sharesLineWith(Open);
       At = (At.is(tok::less) ? At : At.skipBrackets()) + 1)
    if (At.is(tok::greatergreater) && (At + 1).is(tok::greater))
      return At + 1;
  return {};
}

StringRef gapAfter(Cursor At) {
  return At.file().text().slice(At ? At->end() : 0,
                                At + 1 ? At[1].Offset : StringRef::npos);
}

unsigned widthOf(StringRef Line, unsigned TabWidth) {
  unsigned Width = 0;
  for (;;) {
    const StringRef Piece = Line.take_front(Line.find('\t'));
    const int Columns = llvm::sys::unicode::columnWidthUTF8(Piece);
    Width += Columns < 0 ? Piece.size() : Columns;
    if (Piece.size() == Line.size())
      return Width;
    Width += TabWidth - Width % TabWidth;
    Line = Line.drop_front(Piece.size() + 1);
  }
}

} // namespace clang::tidy::cuda::tool
