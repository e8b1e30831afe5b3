#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/TokenizedFile.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

llvm::ArrayRef<EmbeddedFile> runtimeFiles() {
  static const EmbeddedFile Files[] = {
#include "RuntimeFiles.inc"
  };
  return Files;
}

bool runtimeUsesName(llvm::StringRef Name) {
  static const llvm::StringSet<> Names = [] {
    llvm::StringSet<> Found;
    for (const EmbeddedFile &Header : runtimeFiles())
      for (const RawToken &Token : TokenizedFile(Header.Contents))
        if (Token.Kind == tok::raw_identifier)
          Found.insert(Token.Text);
    return Found;
  }();
  return Names.contains(Name);
}

} // namespace clang::tidy::cuda
