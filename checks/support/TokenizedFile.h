// A file's text as raw tokens, directives and conditional branches. It shows
// what no AST does: inactive branches and the bodies of macros.

#ifndef CUDA_TIDY_CHECKS_SUPPORT_TOKENIZEDFILE_H
#define CUDA_TIDY_CHECKS_SUPPORT_TOKENIZEDFILE_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace clang::tidy::cuda {

struct RawToken {
  /// Keywords are `raw_identifier` too.
  tok::TokenKind Kind = tok::eof;
  llvm::StringRef Text;
  unsigned Offset = 0;
  /// The innermost conditional branch; 0 is the file itself.
  unsigned Branch = 0;
  /// The directive that holds the token, if any.
  std::optional<unsigned> Directive;
  /// Open braces, and those of them that belong to a class or a function.
  unsigned Depth = 0, BodyDepth = 0;

  bool isIdentifier() const { return Kind == tok::raw_identifier; }
  unsigned end() const { return Offset + Text.size(); }
};

struct RawDirective {
  /// `include`, `define` and so on.
  llvm::StringRef Name;
  /// Its tokens, from the `#` on.
  unsigned FirstToken = 0, EndToken = 0;
  /// The offset of the line that follows it.
  unsigned NextLine = 0;
};

struct ConditionalBranch {
  unsigned Parent = 0;
  /// The directives of its `#if` chain, up to the one that opens it.
  std::vector<unsigned> Conditions;
  /// Within `#if 0`.
  bool IsDead = false;
};

class TokenizedFile {
public:
  /// `Text` must end with a null, and outlive this object.
  explicit TokenizedFile(llvm::StringRef Text);

  llvm::StringRef text() const { return Text; }
  llvm::ArrayRef<RawToken> tokens() const { return Tokens; }
  llvm::ArrayRef<RawDirective> directives() const { return Directives; }
  llvm::ArrayRef<ConditionalBranch> branches() const { return Branches; }

  /// The token at `Index`, or an `eof` token outside the file.
  const RawToken &operator[](size_t Index) const;
  /// The index of the first token that ends after `Offset`.
  size_t indexAt(unsigned Offset) const;
  /// The index of the token that closes the `(`, `[`, `{` or `<` at `Open`.
  std::optional<size_t> closing(size_t Open) const;
  /// What an `#include` names, without its quotes or brackets.
  llvm::StringRef includedName(const RawDirective &Include) const;
  /// Whether `Index` is in a `#define`, past the macro's name.
  bool isInMacroBody(size_t Index) const;
  /// Whether branch `Inner` is `Outer`, or lies in it.
  bool encloses(unsigned Outer, unsigned Inner) const;
  /// The file's own line end.
  llvm::StringRef newline() const;

private:
  void lex();
  void findStructure();

  llvm::StringRef Text;
  std::vector<RawToken> Tokens;
  std::vector<RawDirective> Directives;
  std::vector<ConditionalBranch> Branches;
};

} // namespace clang::tidy::cuda

#endif
