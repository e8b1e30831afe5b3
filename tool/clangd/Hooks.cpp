// LLVM ships clangd's libraries without their headers, and clangd has no
// plugins. So the linker diverts five of its calls here (`--wrap`). If a
// signature changes, so does its symbol, and the link fails.

#include "checks/base/frontend/Prelude.h"
#include "tool/clangd/Checks.h"
#include "tool/clangd/Commands.h"
#include "llvm/Support/VirtualFileSystem.h"

/// Declares the original as `stockNAME`, and starts to define its replacement.
#define HOOK(Result, Name, Parameters, Symbol)                                 \
  Result stock##Name Parameters asm("__real_" Symbol);                         \
  Result hooked##Name Parameters asm("__wrap_" Symbol);                        \
  Result hooked##Name Parameters

namespace clang::tidy::cuda::editor {

using DatabasePointer = std::unique_ptr<tooling::CompilationDatabase>;
using TidyProvider = llvm::function_ref<void(ClangTidyOptions &, StringRef)>;

// clang-format off

// A preamble is reused only if its files, the prelude's too, still exist.
HOOK(std::unique_ptr<llvm::vfs::FileSystem>, CreatePhysicalFileSystem, (),
     "_ZN4llvm3vfs24createPhysicalFileSystemEv") {
  return withPrelude(stockCreatePhysicalFileSystem());
}

HOOK(DatabasePointer, InferMissingCompileCommands, (DatabasePointer Listed),
     "_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE") {
  return stockInferMissingCompileCommands(translateNvcc(std::move(Listed)));
}

// `CommandMangler::operator()`, which applies the user's configuration.
HOOK(void, Mangle, (const void *Mangler, tooling::CompileCommand &Command, StringRef File),
     "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE") {
  adaptCommand(Command, File, [&](tooling::CompileCommand &Configured) {
    stockMangle(Mangler, Configured, File);
  });
}

HOOK(ClangTidyOptions, GetTidyOptionsForFile, (TidyProvider Provider, StringRef File),
     "_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_") {
  ClangTidyOptions Options = stockGetTidyOptionsForFile(Provider, File);
  enableChecks(Options, File);
  return Options;
}

// By default clangd runs only the checks on its own list of fast ones.
HOOK(std::optional<bool>, IsFastTidyCheck, (StringRef Check),
     "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE") {
  return isOurs(Check) ? true : stockIsFastTidyCheck(Check);
}

// clang-format on

} // namespace clang::tidy::cuda::editor
