// Turns source locations into places, and adds to a unit's facts.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_COLLECT_RECORDER_H
#define CUDA_TIDY_CHECKS_TEXTURE_COLLECT_RECORDER_H

#include "checks/support/TokenizedFile.h"
#include "checks/texture/Facts.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace clang::tidy::cuda::texture {

class Recorder {
public:
  explicit Recorder(ASTContext &Context);

  ASTContext &Context;
  const SourceManager &SM;
  UnitFacts Facts;

  /// Empty for text that is in no file, such as a pasted name.
  const std::string &path(FileID File);
  /// Where the token is written, which may be in a macro's body.
  Place spelled(SourceLocation Loc);
  /// Where a reader would look for it.
  Place reported(SourceLocation Loc);
  /// Whether it is written outside every macro's body; an argument counts.
  bool isPlain(SourceLocation Loc) const;
  const TokenizedFile &tokens(SourceLocation Loc);

  /// The text of each `#if` around `Loc` and the includes that lead to it,
  /// guards aside.
  std::vector<std::string> conditionsAt(SourceLocation Loc);

  NodeId indirect() const { return indirectNode(Facts.MainFile); }
  void link(const NodeId &First, const NodeId &Second, bool SameForm = false);
  void restrict(const NodeId &Node, Limit Kind, SourceLocation Loc,
                const Twine &Why);

  /// An edit of text that is in no file restricts `Node` instead.
  void replaceToken(const NodeId &Node, When Condition, SourceLocation Token,
                    const Twine &Text);
  void insertBefore(const NodeId &Node, When Condition, SourceLocation Token,
                    const Twine &Text, Rank Order);
  void insertAfter(const NodeId &Node, When Condition, SourceLocation Token,
                   const Twine &Text);
  /// Removes the tokens from `First` to `Last`.
  void remove(const NodeId &Node, When Condition, SourceLocation First,
              SourceLocation Last);

  /// Notes that the AST accounts for the name at `Loc`.
  void see(SourceLocation Loc);
  /// Fills in `Facts.Files`.
  void listFiles(const Preprocessor &PP);

private:
  unsigned tokenLength(SourceLocation Token) const;
  void add(Edit Added, SourceLocation Loc);

  std::map<FileID, std::string> Paths;
  std::map<FileID, TokenizedFile> Tokens;
  llvm::DenseMap<FileID, std::vector<unsigned>> Seen;
  /// Each instantiation of a template repeats its facts.
  llvm::StringSet<> Recorded;
};

} // namespace clang::tidy::cuda::texture

#endif
