#include "checks/base/frontend/Respelling.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/SearchPaths.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

/// Blanks the template argument that CUB 3's collectives no longer take.
std::vector<Respelling> blankArchitectures(StringRef Text) {
  std::vector<Respelling> Blanks;
  if (!Text.contains("cub"))
    return Blanks;
  const TokenizedFile File(Text);
  for (Cursor At = File.begin(); At; ++At)
    for (const RawToken &Token : architectureArgument(At))
      Blanks.push_back({Token.Offset, std::string(Token.Text.size(), ' ')});
  return Blanks;
}

class Respeller : public ASTConsumer {
public:
  Respeller(SourceManager &SM, bool HidesArchitectures)
      : SM(SM), HidesArchitectures(HidesArchitectures) {}

  /// Must run before the file's lexer exists.
  void respell(OptionalFileEntryRef File, bool IsSystem) {
    if (!File || !Seen.insert(*File).second)
      return;
    const std::optional<llvm::MemoryBufferRef> Source =
        SM.getMemoryBufferForFileOrNone(*File);
    if (!Source)
      return;
    const StringRef Text = Source->getBuffer();
    std::vector<Respelling> Changes = joinChevrons(Text);
    if (HidesArchitectures && !IsSystem)
      llvm::append_range(Changes, blankArchitectures(Text));
    if (Changes.empty())
      return;
    auto Copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        Text.size(), Source->getBufferIdentifier());
    llvm::copy(Text, Copy->getBufferStart());
    for (const auto &[Offset, Other] : Changes) {
      char *Start = Copy->getBufferStart() + Offset;
      Originals.emplace_back(Start, Text.substr(Offset, Other.size()));
      llvm::copy(Other, Start);
    }
    SM.overrideFileContents(*File, std::move(Copy));
  }

  void HandleTranslationUnit(ASTContext &) override {
    for (const auto &[Start, Original] : std::exchange(Originals, {}))
      llvm::copy(Original, Start);
  }

private:
  SourceManager &SM;
  const bool HidesArchitectures;
  llvm::DenseSet<const FileEntry *> Seen;
  std::vector<std::pair<char *, std::string>> Originals;
};

class RespellIncludedFiles : public PPCallbacks {
public:
  RespellIncludedFiles(Respeller &Changer, const SourceManager &SM)
      : Changer(Changer), SM(SM) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    // A file from a precompiled preamble is in use already.
    if (File && !SM.hasFileInfo(*File))
      Changer.respell(File, SrcMgr::isSystem(Kind));
  }

private:
  Respeller &Changer;
  const SourceManager &SM;
};

std::unique_ptr<ASTConsumer> install(Preprocessor &PP,
                                     bool HidesArchitectures) {
  SourceManager &SM = PP.getSourceManager();
  auto Changer = std::make_unique<Respeller>(SM, HidesArchitectures);
  Changer->respell(SM.getFileEntryRefForID(SM.getMainFileID()), false);
  PP.addPPCallbacks(std::make_unique<RespellIncludedFiles>(*Changer, SM));
  return Changer;
}

} // namespace

std::unique_ptr<ASTConsumer> createChevronJoiner(Preprocessor &PP) {
  return install(PP, /*HidesArchitectures=*/false);
}

std::unique_ptr<ASTConsumer> createRespeller(Preprocessor &PP) {
  return install(PP, hasCcclFolder(PP));
}

} // namespace clang::tidy::cuda
