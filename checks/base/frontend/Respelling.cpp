#include "checks/base/frontend/Respelling.h"

namespace clang::tidy::cuda {
namespace {

class Respeller : public ASTConsumer {
public:
  Respeller(SourceManager &SM, ArrayRef<FindRespellings *> Everywhere,
            ArrayRef<FindRespellings *> InUserFiles)
      : SM(SM), Everywhere(Everywhere), InUserFiles(InUserFiles) {}

  /// Must run before the file's lexer exists.
  void respell(OptionalFileEntryRef File, bool IsSystem) {
    if (!File || !Seen.insert(*File).second)
      return;
    const std::optional<llvm::MemoryBufferRef> Source =
        SM.getMemoryBufferForFileOrNone(*File);
    if (!Source)
      return;
    const StringRef Text = Source->getBuffer();
    std::vector<Respelling> Changes;
    for (FindRespellings *Find : Everywhere)
      llvm::append_range(Changes, Find(Text));
    if (!IsSystem)
      for (FindRespellings *Find : InUserFiles)
        llvm::append_range(Changes, Find(Text));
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
  const std::vector<FindRespellings *> Everywhere, InUserFiles;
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

} // namespace

std::unique_ptr<ASTConsumer>
createRespeller(Preprocessor &PP, ArrayRef<FindRespellings *> Everywhere,
                ArrayRef<FindRespellings *> InUserFiles) {
  SourceManager &SM = PP.getSourceManager();
  auto Changer = std::make_unique<Respeller>(SM, Everywhere, InUserFiles);
  Changer->respell(SM.getFileEntryRefForID(SM.getMainFileID()), false);
  PP.addPPCallbacks(std::make_unique<RespellIncludedFiles>(*Changer, SM));
  return Changer;
}

} // namespace clang::tidy::cuda
