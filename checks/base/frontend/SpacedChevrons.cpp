#include "checks/base/frontend/Adaptations.h"
#include "checks/base/source/TokenizedFile.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

/// A quick test that spares most files the lexer.
bool hasSpaced(StringRef Text, StringRef Pair) {
  for (size_t At = Text.find(Pair); At != StringRef::npos;
       At = Text.find(Pair, At + 1)) {
    const StringRef Rest = Text.substr(At + 2);
    const StringRef Next = Rest.ltrim();
    if (Next.size() < Rest.size() && Next.starts_with(Pair.take_front()) &&
        (Pair == "<<" || Next.drop_front().ltrim().starts_with("(")))
      return true;
  }
  return false;
}

/// The `>>` of the launch whose configuration starts at `At`, if it has one.
Cursor findClosing(Cursor At) {
  for (; At && !At.is(tok::semi); ++At)
    if (At.is(tok::l_paren))
      At = At.skipBrackets();
    else if (At.is(tok::greatergreater) && (At + 1).is(tok::greater) &&
             !(At + 2).is(tok::greater))
      return At;
  return {};
}

/// The stretches from the end of a `<<` or `>>` to the end of the third
/// chevron.
std::vector<StringRef> findGaps(StringRef Text) {
  std::vector<StringRef> Gaps;
  if (!hasSpaced(Text, "<<") && !hasSpaced(Text, ">>"))
    return Gaps;
  const TokenizedFile File(Text);
  const auto AddGap = [&](Cursor Pair) {
    const StringRef Gap = Text.slice(Pair->end(), (Pair + 1)->end());
    if (Gap.size() > 1 && Gap.ltrim().size() == 1)
      Gaps.push_back(Gap);
  };
  for (Cursor At = File.begin(); At; ++At)
    if (At.opensLaunch()) {
      AddGap(At);
      AddGap(findClosing(At + 2));
    }
  return Gaps;
}

class ChevronJoiner : public ASTConsumer {
public:
  explicit ChevronJoiner(SourceManager &SM) : SM(SM) {}

  /// Must run before the file's lexer exists.
  void join(OptionalFileEntryRef File) {
    if (!File || !Seen.insert(*File).second)
      return;
    const std::optional<llvm::MemoryBufferRef> Source =
        SM.getMemoryBufferForFileOrNone(*File);
    if (!Source)
      return;
    const StringRef Text = Source->getBuffer();
    const std::vector<StringRef> Gaps = findGaps(Text);
    if (Gaps.empty())
      return;
    auto Copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        Text.size(), Source->getBufferIdentifier());
    llvm::copy(Text, Copy->getBufferStart());
    for (const StringRef Gap : Gaps) {
      const MutableArrayRef<char> Moved =
          Copy->getBuffer().slice(Gap.begin() - Text.begin(), Gap.size());
      std::rotate(Moved.begin(), Moved.end() - 1, Moved.end());
      Joined.push_back(Moved);
    }
    SM.overrideFileContents(*File, std::move(Copy));
  }

  void HandleTranslationUnit(ASTContext &) override {
    for (const MutableArrayRef<char> Moved : std::exchange(Joined, {}))
      std::rotate(Moved.begin(), Moved.begin() + 1, Moved.end());
  }

private:
  SourceManager &SM;
  llvm::DenseSet<const FileEntry *> Seen;
  std::vector<MutableArrayRef<char>> Joined;
};

class JoinInIncludedFiles : public PPCallbacks {
public:
  JoinInIncludedFiles(ChevronJoiner &Joiner, const SourceManager &SM)
      : Joiner(Joiner), SM(SM) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    // A file from a precompiled preamble is in use already.
    if (File && !SM.hasFileInfo(*File))
      Joiner.join(File);
  }

private:
  ChevronJoiner &Joiner;
  const SourceManager &SM;
};

} // namespace

std::unique_ptr<ASTConsumer> createChevronJoiner(Preprocessor &PP) {
  SourceManager &SM = PP.getSourceManager();
  auto Joiner = std::make_unique<ChevronJoiner>(SM);
  Joiner->join(SM.getFileEntryRefForID(SM.getMainFileID()));
  PP.addPPCallbacks(std::make_unique<JoinInIncludedFiles>(*Joiner, SM));
  return Joiner;
}

} // namespace clang::tidy::cuda
