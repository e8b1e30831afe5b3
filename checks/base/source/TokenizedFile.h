// A file's text as raw tokens, directives and conditional branches, and the one
// cursor that walks them. It shows what no AST does: inactive branches and the
// bodies of macros.

#pragma once

#include "clang/Basic/LLVM.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <deque>
#include <vector>

namespace clang::tidy::cuda {

struct Branch;
struct Directive;
class TokenizedFile;

struct RawToken {
  /// Keywords are `raw_identifier` too.
  tok::TokenKind Kind = tok::eof;
  unsigned Offset = 0;
  StringRef Text;
  /// The innermost conditional branch and the directive that hold it, if any.
  const Branch *InBranch = nullptr;
  const Directive *InDirective = nullptr;
  /// Open braces, and those of them that belong to a class or a function.
  unsigned Depth = 0, BodyDepth = 0;

  unsigned end() const { return Offset + Text.size(); }
};

/// Points at a token. It may move outside its file, where it is false and sees
/// an `eof` token, so looking ahead or back needs no test.
class Cursor
    : public llvm::iterator_facade_base<Cursor, std::random_access_iterator_tag,
                                        const RawToken> {
public:
  Cursor() = default;
  Cursor(const TokenizedFile &File, std::ptrdiff_t Index)
      : File(&File), Index(Index) {}

  const TokenizedFile &file() const { return *File; }
  const RawToken &operator*() const;
  // The base's version gives a proxy, which has no members.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  const RawToken &operator[](std::ptrdiff_t Ahead) const {
    return *(*this + Ahead);
  }
  explicit operator bool() const { return !is(tok::eof); }

  /// Whether it has one of these kinds or spellings.
  template <class... Options> bool is(const Options &...Wanted) const {
    return (matches(Wanted) || ...);
  }
  bool isIdentifier() const { return is(tok::raw_identifier); }
  /// An identifier, other than a keyword that an expression may follow.
  bool isName() const {
    return isIdentifier() &&
           !is("return", "else", "case", "do", "throw", "delete", "sizeof");
  }
  /// After `.` or `->`.
  bool isMember() const { return (*this - 1).is(tok::period, tok::arrow); }
  /// Within `#if 0`.
  bool isDead() const;
  /// In a `#define`, past the macro's name.
  bool isInMacroBody() const;
  /// The name in a `#define` that has parameters.
  bool definesFunctionMacro() const {
    return (*this - 1).is("define") && (*this)->InDirective &&
           (*this + 1).is(tok::l_paren) && (*this)[1].Offset == (*this)->end();
  }
  /// In no directive, or in a macro's body.
  bool isCode() const { return !(*this)->InDirective || isInMacroBody(); }
  /// Whether both are in one directive, or both in none.
  bool sharesLineWith(Cursor Other) const {
    return (*this)->InDirective == Other->InDirective;
  }
  /// The first two chevrons of a launch.
  bool opensLaunch() const {
    return is(tok::lessless) && (*this + 1).is(tok::less) &&
           !(*this - 1).is("operator");
  }
  /// It looks like a use of the texture reference API.
  bool namesReference() const {
    return (is("texture", "surface") && (*this + 1).is(tok::less)) ||
           is("textureReference", "surfaceReference") ||
           (*this)->Text.starts_with("cudaBindTexture");
  }
  /// Whether it is a name that a parameter list and a body follow.
  bool startsDefinition() const;

  /// Whether a `typedef` or a `using` seems to declare this name.
  bool declaresAlias() const;

  /// If this name is declared here, the name of its type; else false.
  Cursor declaredType() const;

  /// The token that opens this `)`, `]`, `}` or `>`; false if none does.
  Cursor opening() const;
  /// The token that closes this `(`, `[`, `{` or `<`; false if none does.
  Cursor closing() const;
  /// The innermost `(` that is open before this token; false if none is.
  Cursor enclosingParenthesis() const;
  /// `closing`, or else this token.
  Cursor skipBrackets() const { return closing() ? closing() : *this; }
  /// The first token of each argument, if this `(` or `<` opens a list of them,
  /// and then the one after the list. Empty if the list never closes.
  std::vector<Cursor> arguments() const;
  /// The text from here to the end of the token before `End`.
  StringRef textUpTo(Cursor End) const;

  using iterator_facade_base::operator-;
  std::ptrdiff_t operator-(Cursor Other) const { return Index - Other.Index; }
  Cursor &operator+=(std::ptrdiff_t Count) { return Index += Count, *this; }
  Cursor &operator-=(std::ptrdiff_t Count) { return *this += -Count; }
  bool operator<(Cursor Other) const { return Index < Other.Index; }
  bool operator==(Cursor Other) const {
    return File == Other.File && Index == Other.Index;
  }

private:
  bool matches(tok::TokenKind Kind) const { return (*this)->Kind == Kind; }
  bool matches(StringRef Text) const { return (*this)->Text == Text; }

  const TokenizedFile *File = nullptr;
  std::ptrdiff_t Index = 0;
};

using TokenRange = llvm::iterator_range<Cursor>;

struct Directive {
  /// `include`, `define` and so on.
  StringRef Name;
  Cursor Hash, End;
  /// The offset of the line that follows it.
  unsigned NextLine = 0;
  /// It stands above all code, and the next line defines the name it tests.
  bool IsIncludeGuard = false;

  /// `#if`, `#elif` and their kin.
  bool isCondition() const {
    return Name.starts_with("if") || Name.starts_with("elif");
  }
  /// The token after the name, or `End`.
  Cursor subject() const { return std::min(Hash + 2, End); }
  TokenRange tokens() const { return {Hash, End}; }
  bool spells(StringRef Word) const;
  /// What an `#include` names, without its quotes or brackets.
  StringRef includedName() const;
  /// Whether it defines a function-like macro with this parameter.
  bool hasParameter(StringRef Word) const;
};

struct Branch {
  /// Null stands for the file itself, here and wherever a branch is meant.
  const Branch *Parent = nullptr;
  /// The directives of its `#if` chain, up to the one that opens it.
  std::vector<const Directive *> Conditions;
  bool IsDead = false;

  const Directive &opening() const { return *Conditions.back(); }
};

/// Whether `Inner` is `Outer`, or lies in it.
bool encloses(const Branch *Outer, const Branch *Inner);

class TokenizedFile {
public:
  /// `Text` must end with a null, and outlive this object.
  explicit TokenizedFile(StringRef Text, StringRef Path = {});
  TokenizedFile(const TokenizedFile &) = delete;

  const std::string &path() const { return Path; }
  StringRef text() const { return Text; }
  /// The file's own line end.
  StringRef newline() const {
    return Text.detectEOL() == "\r\n" ? "\r\n" : "\n";
  }
  /// That of the line which holds `Offset`, as a file may mix them.
  StringRef newlineAt(unsigned Offset) const;
  /// These two leave out a byte order mark, and the line end.
  unsigned lineStart(unsigned Offset) const;
  unsigned lineEnd(unsigned Offset) const;
  const std::deque<Directive> &directives() const { return Directives; }

  Cursor begin() const { return {*this, 0}; }
  Cursor end() const { return {*this, std::ptrdiff_t(Tokens.size())}; }
  /// The first token that ends after `Offset`.
  Cursor at(unsigned Offset) const;
  /// Each token that is `Word`, between the offsets and outside `#if 0`.
  std::vector<Cursor> spellings(StringRef Word, unsigned From = 0,
                                unsigned To = ~0U) const;
  /// Whether it seems to define a function of this name.
  bool defines(StringRef Name) const {
    return llvm::any_of(spellings(Name),
                        std::mem_fn(&Cursor::startsDefinition));
  }

private:
  friend class Cursor;
  void lex();
  void findStructure();

  std::string Path;
  StringRef Text;
  std::vector<RawToken> Tokens;
  std::deque<Directive> Directives;
  std::deque<Branch> Branches;
};

inline const RawToken &Cursor::operator*() const {
  static constexpr RawToken Outside;
  return File && size_t(Index) < File->Tokens.size() ? File->Tokens[Index]
                                                     : Outside;
}

/// The lower-case words of `threadLoad`, `ThreadLoad` or `THREAD_LOAD`.
SmallVector<std::string> wordsOf(StringRef Identifier);

} // namespace clang::tidy::cuda
