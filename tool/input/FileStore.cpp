#include "tool/input/FileStore.h"
#include "tool/input/Paths.h"
#include "llvm/Support/FileSystem.h"

namespace clang::tidy::cuda::tool {

llvm::Expected<llvm::StringRef> FileStore::read(llvm::StringRef Path) {
  if (const auto Known = Buffers.find(Path); Known != Buffers.end())
    return Known->second->getBuffer();

  const auto Refuse = [&](const llvm::Twine &Why) {
    return llvm::createStringError("cannot read '" + displayPath(Path) +
                                   "': " + Why);
  };
  llvm::sys::fs::file_status Status;
  if (const std::error_code Error = llvm::sys::fs::status(Path, Status))
    return Refuse(Error.message());
  if (!llvm::sys::fs::is_regular_file(Status))
    return Refuse("it is not a regular file");
  if (Status.getSize() > MaxFileBytes)
    return Refuse("it is larger than the limit of 64 MiB");
  // Volatile, since a mapped file would change under us.
  auto Buffer = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
  if (!Buffer)
    return Refuse(Buffer.getError().message());
  return (Buffers[Path] = std::move(*Buffer))->getBuffer();
}

} // namespace clang::tidy::cuda::tool
