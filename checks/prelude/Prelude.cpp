#include "checks/prelude/Prelude.h"
#include "checks/prelude/FallbackLookup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

llvm::ArrayRef<EmbeddedFile> preludeFiles() {
  static const EmbeddedFile Files[] = {
#include "PreludeFiles.inc"
  };
  return Files;
}

bool isInPrelude(SourceLocation Loc, const SourceManager &SM) {
  return SM.getFilename(SM.getExpansionLoc(Loc)).starts_with(PreludeFolder);
}

namespace {

/// Lays the prelude's files over the file system of this parse.
void mountPrelude(FileManager &Files) {
  if (Files.getVirtualFileSystem().exists(PreludeFolder))
    return;
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const EmbeddedFile &File : preludeFiles())
    Memory->addFile(PreludeFolder + "/" + File.Name, 0,
                    llvm::MemoryBuffer::getMemBuffer(File.Contents));
  auto Overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      Files.getVirtualFileSystemPtr());
  Overlay->pushOverlay(Memory);
  Files.setVirtualFileSystem(Overlay);
}

/// A host-only file gets the prelude where it includes the CUDA runtime, and
/// is left as it is if it never does.
class EnterAfterRuntimeHeader : public PPCallbacks {
public:
  explicit EnterAfterRuntimeHeader(Preprocessor &PP) : PP(PP) {}

  void LexedFileChanged(FileID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Left,
                        SourceLocation Loc) override {
    if (Entered || Reason != LexedFileChangeReason::ExitFile)
      return;
    SourceManager &SM = PP.getSourceManager();
    const OptionalFileEntryRef Header = SM.getFileEntryRefForID(Left);
    if (!Header ||
        llvm::sys::path::filename(Header->getName()) != "cuda_runtime_api.h")
      return;
    Entered = true;
    if (const OptionalFileEntryRef Prelude =
            PP.getFileManager().getOptionalFileRef(
                (PreludeFolder + "/prelude.h").str()))
      PP.EnterSourceFile(SM.createFileID(*Prelude, Loc, SrcMgr::C_System),
                         nullptr, Loc);
  }

private:
  Preprocessor &PP;
  bool Entered = false;
};

/// Includes the prelude straight after clang's CUDA wrapper, and so before the
/// user's `-include` files.
void includeAfterCudaWrapper(Preprocessor &PP) {
  std::string Predefines = PP.getPredefines();
  size_t Position = Predefines.find("__clang_cuda_runtime_wrapper.h");
  if (Position != std::string::npos)
    Position = Predefines.find('\n', Position);
  Predefines.insert(std::min(Position, Predefines.size()),
                    ("\n#include \"" + PreludeFolder + "/prelude.h\"\n").str());
  PP.setPredefines(std::move(Predefines));
}

class PreludeAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    mountPrelude(Compiler.getFileManager());
    if (Compiler.getLangOpts().CUDA)
      includeAfterCudaWrapper(PP);
    else
      PP.addPPCallbacks(std::make_unique<EnterAfterRuntimeHeader>(PP));
    return createFallbackLookup();
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<PreludeAction>
    Registration("cuda-tidy-prelude", "Declares what CUDA removed.");

} // namespace
} // namespace clang::tidy::cuda
