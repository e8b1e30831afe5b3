#include "checks/support/TokenizedFile.h"
#include "clang/Lex/Lexer.h"

namespace clang::tidy::cuda {

TokenizedFile::TokenizedFile(StringRef Text) : Text(Text), Branches(1) {
  lex();
  findStructure();
}

void TokenizedFile::lex() {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::optional<unsigned> Open;
  for (Token Lexed; Raw.LexFromRawLexer(Lexed), Lexed.isNot(tok::eof);) {
    const unsigned End = Raw.getBufferLocation() - Text.begin();
    if (Lexed.is(tok::eod)) {
      Directives.back().NextLine =
          End + (Text.substr(End - 1).starts_with("\r\n") ? 1 : 0);
      Open.reset();
      continue;
    }
    if (!Open && Lexed.is(tok::hash) && Lexed.isAtStartOfLine()) {
      Open = Directives.size();
      Directives.push_back({{}, unsigned(Tokens.size()), 0, End});
      Raw.setParsingPreprocessorDirective(true);
    }
    RawToken &Added = Tokens.emplace_back();
    Added.Kind = Lexed.getKind();
    Added.Text = Text.slice(End - Lexed.getLength(), End);
    // A token that starts a continued line includes the backslash before it.
    while (Added.Text.starts_with("\\\n") || Added.Text.starts_with("\\\r"))
      Added.Text = Added.Text.drop_front().ltrim();
    Added.Offset = End - Added.Text.size();
    Added.Directive = Open;
    if (Open) {
      RawDirective &Current = Directives.back();
      Current.EndToken = Tokens.size();
      if (Current.EndToken == Current.FirstToken + 2)
        Current.Name = Added.Text;
    }
  }
}

void TokenizedFile::findStructure() {
  struct Nesting {
    unsigned Depth = 0, BodyDepth = 0;
  } Now;
  std::vector<Nesting> AtIf;
  unsigned Branch = 0;
  bool OpensNamespace = false;

  const auto Enter = [&](unsigned Index, unsigned Parent,
                         std::vector<unsigned> Conditions) {
    const RawDirective &Opening = Directives[Index];
    const bool IsZero = Opening.EndToken == Opening.FirstToken + 3 &&
                        Tokens[Opening.EndToken - 1].Text == "0";
    Conditions.push_back(Index);
    Branch = Branches.size();
    Branches.push_back(
        {Parent, std::move(Conditions), IsZero || Branches[Parent].IsDead});
  };

  for (size_t I = 0; I < Tokens.size(); ++I) {
    RawToken &Current = Tokens[I];
    if (!Current.Directive && Current.Kind == tok::r_brace) {
      Now.Depth -= Now.Depth > 0;
      Now.BodyDepth -= Now.BodyDepth > 0;
    }
    Current.Branch = Branch;
    Current.Depth = Now.Depth;
    Current.BodyDepth = Now.BodyDepth;

    if (Current.Directive) {
      const RawDirective &Holder = Directives[*Current.Directive];
      if (I + 1 != Holder.EndToken)
        continue;
      if (Holder.Name.starts_with("if")) {
        AtIf.push_back(Now);
        Enter(*Current.Directive, Branch, {});
      } else if (Holder.Name.starts_with("el") && !AtIf.empty()) {
        // Each branch may open the same brace.
        Now = AtIf.back();
        Enter(*Current.Directive, Branches[Branch].Parent,
              Branches[Branch].Conditions);
      } else if (Holder.Name == "endif" && !AtIf.empty()) {
        if (Branches[Branch].IsDead)
          Now = AtIf.back();
        AtIf.pop_back();
        Branch = Branches[Branch].Parent;
      }
    } else if (Current.Text == "namespace") {
      OpensNamespace = true;
    } else if (Current.Kind == tok::semi) {
      OpensNamespace = false;
    } else if (Current.Kind == tok::l_brace) {
      const bool OpensLinkage = (*this)[I - 1].Kind == tok::string_literal;
      ++Now.Depth;
      Now.BodyDepth += Now.BodyDepth > 0 || !(OpensNamespace || OpensLinkage);
      OpensNamespace = false;
    }
  }
}

const RawToken &TokenizedFile::operator[](size_t Index) const {
  static const RawToken Outside;
  return Index < Tokens.size() ? Tokens[Index] : Outside;
}

size_t TokenizedFile::indexAt(unsigned Offset) const {
  return llvm::partition_point(
             Tokens, [&](const RawToken &T) { return T.end() <= Offset; }) -
         Tokens.begin();
}

std::optional<size_t> TokenizedFile::closing(size_t Open) const {
  const bool IsAngle = (*this)[Open].Kind == tok::less;
  int Brackets = 0, Angles = 0;
  for (size_t I = Open; I < Tokens.size(); ++I) {
    const tok::TokenKind Kind = Tokens[I].Kind;
    if (Tokens[Open].Directive && Tokens[I].Directive != Tokens[Open].Directive)
      break;
    if (IsAngle && (Kind == tok::semi || Kind == tok::l_brace))
      break;
    Brackets +=
        Kind == tok::l_paren || Kind == tok::l_square || Kind == tok::l_brace;
    Brackets -=
        Kind == tok::r_paren || Kind == tok::r_square || Kind == tok::r_brace;
    if (Brackets < 0)
      break;
    if (IsAngle && Brackets == 0)
      Angles += (Kind == tok::less) - (Kind == tok::greater) -
                2 * (Kind == tok::greatergreater);
    if (Brackets == 0 && Angles <= 0)
      return I;
  }
  return std::nullopt;
}

StringRef TokenizedFile::includedName(const RawDirective &Include) const {
  if (!Include.Name.starts_with("include") ||
      Include.EndToken < Include.FirstToken + 3)
    return {};
  const StringRef Spelled = Text.slice(Tokens[Include.FirstToken + 2].Offset,
                                       Tokens[Include.EndToken - 1].end());
  if (!Spelled.starts_with("\"") && !Spelled.starts_with("<"))
    return {};
  return Spelled.drop_front().take_until(
      [](char C) { return C == '"' || C == '>'; });
}

bool TokenizedFile::isInMacroBody(size_t Index) const {
  const std::optional<unsigned> Holder = (*this)[Index].Directive;
  return Holder && Directives[*Holder].Name == "define" &&
         Index > Directives[*Holder].FirstToken + 2;
}

bool TokenizedFile::encloses(unsigned Outer, unsigned Inner) const {
  while (Inner > Outer)
    Inner = Branches[Inner].Parent;
  return Inner == Outer;
}

StringRef TokenizedFile::newline() const {
  const size_t First = Text.find('\n');
  return First != StringRef::npos && First > 0 && Text[First - 1] == '\r'
             ? "\r\n"
             : "\n";
}

} // namespace clang::tidy::cuda
