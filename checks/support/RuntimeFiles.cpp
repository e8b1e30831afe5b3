#include "checks/support/RuntimeFiles.h"
#include "checks/support/TokenizedFile.h"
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
    for (const EmbeddedFile &Header : runtimeFiles()) {
      const TokenizedFile File(Header.Contents);
      for (const RawToken &Token : File.tokens())
        if (Token.isIdentifier())
          Found.insert(Token.Text);
    }
    return Found;
  }();
  return Names.contains(Name);
}

} // namespace clang::tidy::cuda
