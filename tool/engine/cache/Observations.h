// All that a parse learns from the file system. While each answer stays the
// same, so does the parse; a header that was looked for in vain counts too.

#pragma once

#include "checks/base/edit/Record.h"
#include "checks/base/source/FileStore.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <array>

namespace clang::tidy::cuda::tool {

enum class Question { Type, Contents, Listing, RealPath };

struct Observation {
  Question Asked = Question::Type;
  std::string Path;
  /// A hash of the answer.
  uint64_t Answer = 0;
  CUDA_TIDY_FIELDS(Asked, Path, Answer)
};

/// Asks the disk each question once.
class Observer {
public:
  uint64_t ask(Question Asked, llvm::StringRef Path);
  /// Notes the bytes that a parse has been given for a file.
  void noteContents(llvm::StringRef Path, llvm::StringRef Bytes);
  bool exists(llvm::StringRef Path) { return ask(Question::Type, Path) != 0; }
  bool stillHold(llvm::ArrayRef<Observation> Earlier);
  std::vector<Observation> observations() const;

private:
  std::array<llvm::StringMap<uint64_t>, 4> Answers;
};

/// The real file system, which puts each question to `Log`. It gives `Replaced`
/// for the contents of those files.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
observedDisk(Observer &Log, const Texts &Replaced = {});

} // namespace clang::tidy::cuda::tool
