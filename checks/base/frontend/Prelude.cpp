#include "checks/base/frontend/Prelude.h"
#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/Respelling.h"
#include "checks/base/frontend/SearchPaths.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

namespace {

/// Lays the prelude's files over the file system of this parse.
void mountPrelude(FileManager &Files) {
  if (Files.getVirtualFileSystem().exists(PreludeFolder))
    return;
  Files.setVirtualFileSystem(withPrelude(Files.getVirtualFileSystemPtr()));
}

/// Enters the prelude's `after/NAME` where the header NAME ends. A host-only
/// file gets the prelude in this way, and none if it includes nothing of CUDA.
class EnterAddenda : public PPCallbacks {
public:
  explicit EnterAddenda(Preprocessor &PP) : PP(PP) {
    for (StringRef Name : llvm::make_first_range(preludeFiles()))
      if (Name.consume_front("after"))
        Awaited.push_back(Name);
  }

  void LexedFileChanged(FileID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Left,
                        SourceLocation Loc) override {
    const OptionalFileEntryRef Header =
        PP.getSourceManager().getFileEntryRefForID(Left);
    if (Reason != LexedFileChangeReason::ExitFile || !Header)
      return;
    auto *Name = llvm::find_if(Awaited, [&](StringRef Suffix) {
      return Header->getName().ends_with(Suffix);
    });
    if (Name == Awaited.end())
      return;
    const StringRef Suffix = *Name;
    Awaited.erase(Name);
    enterPreludeFile("after" + Suffix, Loc, PP);
  }

private:
  Preprocessor &PP;
  SmallVector<StringRef> Awaited;
};

/// Puts the prelude around clang's CUDA wrapper, and so before the user's
/// `-include` files.
void surroundCudaWrapper(Preprocessor &PP) {
  const auto Include = [](StringRef Name) {
    return ("\n#include \"" + PreludeFolder + "/" + Name + "\"\n").str();
  };
  std::string Predefines = PP.getPredefines();
  const size_t Wrapper = Predefines.find("__clang_cuda_runtime_wrapper.h");
  if (Wrapper == std::string::npos)
    return;
  Predefines.insert(Predefines.find('\n', Wrapper), Include("prelude.h"));
  Predefines.insert(Predefines.rfind('\n', Wrapper),
                    Include("before_wrapper.h"));
  PP.setPredefines(std::move(Predefines));
}

class PreludeAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    mountPrelude(Compiler.getFileManager());
    extendSearchPaths(PP);
    adoptNvccDialect(Compiler);
    PP.addPPCallbacks(std::make_unique<EnterAddenda>(PP));
    declareOnDemand(PP);

    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(createFallbackLookup());
    Consumers.push_back(createLibraryNameWithdrawer());
    Consumers.push_back(createMemberRestorer());
    std::vector<FindRespellings *> Everywhere{blankCompilerErrors,
                                              blankLibraryFaults},
        InUserFiles;
    if (Compiler.getLangOpts().CUDA) {
      surroundCudaWrapper(PP);
      Consumers.push_back(createMemberTargetCopier(PP));
      Consumers.push_back(allowSharedObjects(Compiler.getLangOpts()));
      Consumers.push_back(createLambdaTraitFiller());
      Consumers.push_back(createTokenSupplier());
      Everywhere.push_back(joinChevrons);
      if (hasCcclFolder(PP))
        InUserFiles.push_back(blankArchitectures);
    }
    // Other languages are only analysed by us if they use the toolkit.
    if (Compiler.getLangOpts().CUDA || !toolkitIncludeFolder(PP).empty())
      Consumers.push_back(createRespeller(PP, Everywhere, InUserFiles));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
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

void enterPreludeFile(const Twine &Name, SourceLocation Loc, Preprocessor &PP) {
  const OptionalFileEntryRef File = PP.getFileManager().getOptionalFileRef(
      (PreludeFolder + "/" + Name).str());
  // A precompiled header may hold it already.
  if (!File || PP.getHeaderSearchInfo().getFileInfo(*File).isPragmaOnce)
    return;
  // Clang cannot run an `#include` in a file that its search never saw.
  PP.getHeaderSearchInfo().MarkFileSystemHeader(*File);
  // Only then does a precompiled header keep its `#pragma once`.
  PP.markIncluded(*File);
  PP.EnterSourceFile(
      PP.getSourceManager().createFileID(*File, Loc, SrcMgr::C_System), nullptr,
      Loc);
}

} // namespace clang::tidy::cuda
