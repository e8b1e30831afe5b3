#include "checks/base/source/TokenizedFile.h"
#include "clang/Lex/Lexer.h"

namespace clang::tidy::cuda {

bool Cursor::isDead() const {
  return (*this)->InBranch && (*this)->InBranch->IsDead;
}

bool Cursor::isInMacroBody() const {
  const Directive *Line = (*this)->InDirective;
  return Line && Line->Name == "define" && Line->subject() < *this;
}

bool Cursor::declaresAlias() const {
  if (!(*this + 1).is(tok::semi, tok::comma))
    return (*this - 1).is("using");
  Cursor At = *this - 1;
  while (!At.is(tok::eof, tok::semi, tok::l_brace, tok::l_paren, "typedef",
                "using"))
    At = (At.is(tok::r_brace) && At.opening() ? At.opening() : At) - 1;
  return At.is("typedef", "using");
}

bool Cursor::startsDefinition() const {
  const Cursor Open = *this + 1;
  return Open.is(tok::l_paren) && (Open.closing() + 1).is(tok::l_brace);
}

Cursor Cursor::declaredType() const {
  if (!isIdentifier() ||
      !(*this + 1).is(tok::semi, tok::comma, tok::equal, tok::colon,
                      tok::l_paren, tok::r_paren, tok::l_square, tok::l_brace))
    return {};
  Cursor Type = *this - 1;
  // The declarators before it share its type.
  bool IsInList = false;
  for (; Type.is(tok::star, tok::amp, "const", "__restrict__") ||
         (Type.is(tok::comma) && (Type - 1).isIdentifier());
       Type -= 1 + Type.is(tok::comma))
    IsInList |= Type.is(tok::comma);
  // `f(w * h, x)` declares nothing.
  if (IsInList && Type.sharesLineWith(Type - 1) &&
      !(Type - 1).is(tok::eof, tok::semi, tok::l_brace, tok::r_brace, "struct",
                     "static", "const"))
    return {};
  if (Type.is(tok::greater, tok::greatergreater))
    Type = Type.opening() - 1;
  return Type.isName() && sharesLineWith(Type) && Type.isCode() ? Type
                                                                : Cursor();
}

Cursor Cursor::opening() const {
  const bool IsAngle = is(tok::greater, tok::greatergreater);
  for (Cursor At = *this - 1;
       At && !(IsAngle && At.is(tok::semi, tok::l_brace)); --At)
    if (At.closing() == *this)
      return At;
  return {};
}

Cursor Cursor::closing() const {
  if (!is(tok::l_paren, tok::l_square, tok::l_brace, tok::less))
    return {};
  const bool IsAngle = is(tok::less);
  int Brackets = 0, Angles = 0;
  for (Cursor At = *this; At && Brackets >= 0; ++At) {
    if (((*this)->InDirective && !sharesLineWith(At)) ||
        (IsAngle && At.is(tok::semi, tok::l_brace)))
      break;
    Brackets += At.is(tok::l_paren, tok::l_square, tok::l_brace) -
                At.is(tok::r_paren, tok::r_square, tok::r_brace);
    if (IsAngle && Brackets == 0)
      Angles += At.is(tok::less) - At.is(tok::greater) -
                2 * At.is(tok::greatergreater);
    if (Brackets == 0 && Angles <= 0)
      return At;
  }
  return {};
}

Cursor Cursor::enclosingParenthesis() const {
  int Depth = 0;
  for (Cursor At = *this - 1; At; --At) {
    if (!At.sharesLineWith(*this)) {
      if ((*this)->InDirective)
        break;
      continue;
    }
    Depth += At.is(tok::r_paren) - At.is(tok::l_paren);
    if (Depth < 0)
      return At;
    if (Depth == 0 && At.is(tok::semi))
      break;
  }
  return {};
}

std::vector<Cursor> Cursor::arguments() const {
  const Cursor Close = is(tok::l_paren, tok::less) ? closing() : Cursor();
  if (!Close)
    return {};
  std::vector<Cursor> Starts;
  for (Cursor At = *this + 1; At < Close; ++At) {
    if (Starts.empty() || (At - 1).is(tok::comma))
      Starts.push_back(At);
    if (!At.is(tok::less) || is(tok::less))
      At = At.skipBrackets();
  }
  Starts.push_back(Close + 1);
  return Starts;
}

StringRef Cursor::textUpTo(Cursor End) const {
  return *this < End ? File->text().slice((*this)->Offset, (End - 1)->end())
                     : StringRef();
}

bool Directive::spells(StringRef Word) const {
  return llvm::any_of(
      tokens(), [&](const RawToken &Token) { return Token.Text == Word; });
}

StringRef Directive::includedName() const {
  StringRef Spelled = subject().textUpTo(End);
  if (!Name.starts_with("include") ||
      (!Spelled.consume_front("\"") && !Spelled.consume_front("<")))
    return {};
  return Spelled.take_front(Spelled.find_first_of("\">"));
}

bool Directive::hasParameter(StringRef Word) const {
  Cursor At = subject() + 1;
  if (!subject().definesFunctionMacro())
    return false;
  while (At < End && !At.is(tok::r_paren, Word))
    ++At;
  return At < End && At.is(Word);
}

bool encloses(const Branch *Outer, const Branch *Inner) {
  while (Inner && Inner != Outer)
    Inner = Inner->Parent;
  return Inner == Outer;
}

TokenizedFile::TokenizedFile(StringRef Text, StringRef Path)
    : Path(Path), Text(Text) {
  lex();
  findStructure();
  for (Directive &Line : Directives) {
    const Directive *Next = Line.End->InDirective;
    if (!Next)
      break;
    Line.IsIncludeGuard =
        (Line.Name == "ifndef" || (Line.Name == "if" && Line.spells("!"))) &&
        Next->Name == "define" && Line.spells(Next->subject()->Text) &&
        !Line.spells("&&") && begin()->InDirective;
  }
}

void TokenizedFile::lex() {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());

  Directive *Open = nullptr;
  for (Token Lexed; Raw.LexFromRawLexer(Lexed), Lexed.isNot(tok::eof);) {
    const unsigned End = Raw.getBufferLocation() - Text.begin();
    if (Lexed.is(tok::eod)) {
      Directives.back().NextLine =
          End + Text.substr(End - 1).starts_with("\r\n");
      Open = nullptr;
      continue;
    }
    if (!Open && Lexed.is(tok::hash) && Lexed.isAtStartOfLine()) {
      Open = &Directives.emplace_back(Directive{{}, end(), {}, End});
      Raw.setParsingPreprocessorDirective(true);
    }
    RawToken &Added = Tokens.emplace_back();
    Added.Kind = Lexed.getKind();
    Added.Text = Text.slice(End - Lexed.getLength(), End);
    // A token that starts a continued line includes the backslash before it.
    while (Added.Text.starts_with("\\\n") || Added.Text.starts_with("\\\r"))
      Added.Text = Added.Text.drop_front().ltrim();
    Added.Offset = End - Added.Text.size();
    Added.InDirective = Open;
    if (!Open)
      continue;
    Open->End = end();
    if (Open->End == Open->Hash + 2)
      Open->Name = Added.Text;
  }
}

void TokenizedFile::findStructure() {
  struct Nesting {
    unsigned Depth = 0, BodyDepth = 0;
  } Now;
  std::vector<Nesting> AtIf;
  const Branch *Current = nullptr;
  bool OpensNamespace = false;
  const auto Enter = [&](const Directive &Opening, Branch Next) {
    Next.Conditions.push_back(&Opening);
    Next.IsDead = Opening.subject().textUpTo(Opening.End) == "0" ||
                  (Next.Parent && Next.Parent->IsDead);
    Current = &Branches.emplace_back(std::move(Next));
  };

  for (Cursor At = begin(); At; ++At) {
    const Directive *Line = At->InDirective;
    if (!Line && At.is(tok::r_brace)) {
      Now.Depth -= Now.Depth > 0;
      Now.BodyDepth -= Now.BodyDepth > 0;
    }
    RawToken &Token = Tokens[At - begin()];
    Token.InBranch = Current;
    Token.Depth = Now.Depth;
    Token.BodyDepth = Now.BodyDepth;
    if (Line) {
      if (At + 1 != Line->End)
        continue;
      if (Line->Name.starts_with("if")) {
        AtIf.push_back(Now);
        Enter(*Line, {Current, {}});
      } else if (Line->Name.starts_with("el") && Current) {
        // Each branch may open the same brace.
        Now = AtIf.back();
        Enter(*Line, *Current);
      } else if (Line->Name == "endif" && Current) {
        if (Current->IsDead)
          Now = AtIf.back();
        AtIf.pop_back();
        Current = Current->Parent;
      }
    } else if (At.is("namespace", tok::semi)) {
      OpensNamespace = !At.is(tok::semi);
    } else if (At.is(tok::l_brace)) {
      const bool OpensLinkage = (At - 1).is(tok::string_literal);
      ++Now.Depth;
      Now.BodyDepth += Now.BodyDepth > 0 || !(OpensNamespace || OpensLinkage);
      OpensNamespace = false;
    }
  }
}

StringRef TokenizedFile::newlineAt(unsigned Offset) const {
  const size_t Feed = Text.find('\n', Offset);
  if (Feed == StringRef::npos)
    return newline();
  return Text.take_front(Feed).ends_with("\r") ? "\r\n" : "\n";
}

unsigned TokenizedFile::lineStart(unsigned Offset) const {
  if (const size_t Feed = Text.rfind('\n', Offset); Feed != StringRef::npos)
    return Feed + 1;
  return Text.starts_with("\xEF\xBB\xBF") ? std::min(3U, Offset) : 0;
}

unsigned TokenizedFile::lineEnd(unsigned Offset) const {
  const StringRef UpTo = Text.take_front(Text.find('\n', Offset));
  return UpTo.size() - UpTo.ends_with("\r");
}

Cursor TokenizedFile::at(unsigned Offset) const {
  return llvm::partition_point(
      *this, [&](const RawToken &Token) { return Token.end() <= Offset; });
}

std::vector<Cursor> TokenizedFile::spellings(StringRef Word, unsigned From,
                                             unsigned To) const {
  std::vector<Cursor> Found;
  for (Cursor At = at(From); At && At->Offset <= To; ++At)
    if (At.is(Word) && !At.isDead())
      Found.push_back(At);
  return Found;
}

SmallVector<std::string> wordsOf(StringRef Identifier) {
  SmallVector<std::string> Words;
  char Before = '_';
  for (const auto [I, C] : llvm::enumerate(Identifier)) {
    const bool EndsCapitals =
        I + 1 < Identifier.size() && isLowercase(Identifier[I + 1]);
    if (isLetter(C)) {
      if (!isLetter(Before) ||
          (isUppercase(C) && (isLowercase(Before) || EndsCapitals)))
        Words.emplace_back();
      Words.back() += toLowercase(C);
    }
    Before = C;
  }
  return Words;
}

} // namespace clang::tidy::cuda
